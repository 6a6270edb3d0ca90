using static Terrane.Interop;
using static Terrane.Native;

namespace Terrane;

/// <summary>A game's own bytes on a block, or under a name on the world. No bytes remove it.</summary>
public readonly struct Record
{
    public Record(Position position, ReadOnlyMemory<byte> bytes) => (Position, Bytes) = (position, bytes);

    public Record(string name, ReadOnlyMemory<byte> bytes) =>
        (Name, Bytes) = (name ?? throw new ArgumentNullException(nameof(name)), bytes);

    /// <summary>Null for a block's record.</summary>
    public string? Name { get; }

    public Position Position { get; }

    public ReadOnlyMemory<byte> Bytes { get; }
}

// Edits, records and liquids. Each edit is all or nothing.
public sealed unsafe partial class World
{
    /// <summary>How often to call <see cref="Flow"/> for the pace that recipes are written for.</summary>
    public const int FlowTicksASecond = TRN_FLOW_TICKS_A_SECOND;

    public void SetBlock(Position position, ushort block)
    {
        using var call = Handle.Enter();
        TrnError error;
        Check(trn_world_set(call.Pointer, position, block, &error), &error);
    }

    public void Fill(Box box, ushort block, CancellationToken cancellation = default)
    {
        using var call = new LongCall(Handle, cancellation);
        TrnError error;
        call.Check(trn_world_fill(call.Pointer, &box, block, null, &error), &error);
    }

    public void WriteBlocks(Box box, ReadOnlySpan<ushort> blocks, CancellationToken cancellation = default)
    {
        CheckRoom(blocks.Length, Volume(box), nameof(blocks));
        using var call = new LongCall(Handle, cancellation);
        TrnError error;
        fixed (ushort* first = blocks)
        {
            call.Check(trn_world_write(call.Pointer, &box, first, &error), &error);
        }
    }

    /// <summary>Changes blocks and then records as one edit, such as a chest and what it holds.</summary>
    public void Edit(ReadOnlySpan<BlockChange> blocks, ReadOnlySpan<Record> records = default)
    {
        using var pins = new Pins();
        var native = new TrnRecord[records.Length];
        for (int i = 0; i < native.Length; i++)
        {
            native[i].Name = pins.Add(records[i].Name, nameof(records));
            native[i].Position = records[i].Position;
            native[i].Bytes = pins.Add(records[i].Bytes.ToArray());
            native[i].ByteCount = (nuint)records[i].Bytes.Length;
        }
        using var call = Handle.Enter();
        TrnError error;
        fixed (BlockChange* changes = blocks)
        {
            var edit = new TrnEdit { Size = SizeOf<TrnEdit>(), Blocks = changes, Records = pins.Add(native) };
            (edit.BlockCount, edit.RecordCount) = ((nuint)blocks.Length, (nuint)native.Length);
            Check(trn_world_edit(call.Pointer, &edit, &error), &error);
        }
    }

    public void SetRecord(Position position, ReadOnlyMemory<byte> bytes) => Edit([], [new Record(position, bytes)]);

    public void SetRecord(string name, ReadOnlyMemory<byte> bytes) => Edit([], [new Record(name, bytes)]);

    /// <summary>A block's record, which is empty if it has none.</summary>
    public byte[] GetRecord(Position position) => Gather<byte>((world, bytes, capacity, count, error) =>
        trn_world_block_record(world, position, bytes, capacity, count, error));

    /// <summary>The record of that name, which is empty if there is none.</summary>
    public byte[] GetRecord(string name) => Gather<byte>((world, bytes, capacity, count, error) =>
    {
        fixed (byte* text = Encode(name, nameof(name)))
        {
            return trn_world_named_record(world, text, bytes, capacity, count, error);
        }
    });

    /// <summary>The records of the blocks in a box or, with no box, the named ones.</summary>
    public IReadOnlyList<Record> ListRecords(Box? box = null)
    {
        var records = new List<Record>();
        using var call = Handle.Enter();
        using var visitor = new Visitor(item =>
        {
            var record = (TrnRecord*)item;
            var bytes = new ReadOnlySpan<byte>(record->Bytes, (int)record->ByteCount).ToArray();
            records.Add(Text(record->Name) is string name ? new(name, bytes) : new(record->Position, bytes));
        });
        var within = box.GetValueOrDefault();
        TrnError error;
        Check(trn_world_list_records(call.Pointer, box is null ? null : &within, Visitor.Function, visitor.Context, &error), &error);
        return records;
    }

    /// <summary>Runs one tick of liquids, looking at about so many blocks, or 65,536 for 0.</summary>
    public FlowReport Flow(uint workLimit = 0)
    {
        using var call = Handle.Enter();
        var report = new FlowReport { Size = SizeOf<FlowReport>() };
        TrnError error;
        Check(trn_world_flow(call.Pointer, workLimit, &report, &error), &error);
        return report;
    }

    /// <summary>
    /// Gives the chunks whose blocks changed after the moment <paramref name="since"/>, which begins at
    /// 0, and moves that past them. Returns how many. Their positions count chunks.
    /// </summary>
    public int PollChanges(ref ulong since, Span<Position> chunks)
    {
        using var call = Handle.Enter();
        fixed (ulong* moment = &since)
        fixed (Position* first = chunks)
        {
            return (int)trn_world_poll_changes(call.Pointer, moment, first, (nuint)chunks.Length);
        }
    }

    /// <summary>All of a chunk's edits, for <see cref="ApplyEdits"/> on another copy of the world.</summary>
    public byte[] EncodeEdits(Position chunk, bool withRecords = true) => Gather<byte>((world, bytes, capacity, count, error) =>
        trn_world_encode_edits(world, chunk, withRecords, bytes, capacity, count, error));

    public void ApplyEdits(Position chunk, ReadOnlySpan<byte> bytes)
    {
        using var call = Handle.Enter();
        TrnError error;
        fixed (byte* first = bytes)
        {
            Check(trn_world_apply_edits(call.Pointer, chunk, first, (nuint)bytes.Length, &error), &error);
        }
    }

    private delegate bool Filler<T>(IntPtr world, T* items, nuint capacity, nuint* count, TrnError* error) where T : unmanaged;

    /// <summary>Asks until there is room, since another thread's edit may change the count.</summary>
    private T[] Gather<T>(Filler<T> fill) where T : unmanaged
    {
        using var call = Handle.Enter();
        for (var items = new T[256]; ;)
        {
            TrnError error;
            nuint count = 0;
            fixed (T* first = items)
            {
                bool succeeded = fill(call.Pointer, first, (nuint)items.Length, &count, &error);
                if (count <= (nuint)items.Length)
                {
                    Check(succeeded, &error);
                    Array.Resize(ref items, (int)count);
                    return items;
                }
            }
            items = new T[checked((int)count)];
        }
    }
}
