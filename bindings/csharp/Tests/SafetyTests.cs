using System.Reflection;
using System.Runtime.InteropServices;
using static Terrane.Tests.Program;

namespace Terrane.Tests;

static class SafetyTests
{
    public static void SizesAndOffsetsAreTheCompilers()
    {
        static string? CName(MemberInfo member) => (string?)member.CustomAttributes
            .FirstOrDefault(each => each.AttributeType.Name == "CNameAttribute")?.ConstructorArguments[0].Value;

        var found = new HashSet<string>();
        foreach (var type in typeof(World).Assembly.GetTypes().Where(type => CName(type) != null))
        {
            found.Add($"{CName(type)} {Marshal.SizeOf(type)}");
            found.UnionWith(type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .Select(field => $"{CName(type)}.{CName(field)} {Marshal.OffsetOf(type, field.Name)}"));
        }
        Equal(string.Join(", ", File.ReadAllLines("layout.txt").Except(found)), "");
    }

    public static void MistakesAreExceptionsWithTheirCause()
    {
        using var world = new World(Ramp);
        Throws<TerraneException>(() => world.ReadBlocks(new Box(0, 0, 0, 1L << 32, 1, 1L << 32)), "fit an array");
        Throws<TerraneException>(() => world.ReadBlocks(new Box(0, 0, 0, -1, 1, -1)));
        Throws<TerraneException>(() => world.ReadColumns(0, 0, 0, 0, []));
        Throws<TerraneException>(() => world.BlockNamed("stoen"), "stone");
        Throws<TerraneException>(() => world.SetBlock(default, 60000));
        Throws<TerraneException>(() => Geometry.Create(world, default, (Convention)99));
        Throws<ArgumentException>(() => world.ReadBlocks(new Box(0, 0, 0, 2, 2, 2), new ushort[7]), "8 are needed");
        Throws<ArgumentException>(() => world.BlockNamed("stone\0"));
        Throws<ArgumentNullException>(() => world.BlockNamed(null!));
        var recipe = new WorldOptions { RecipeText = "terrane: 2\nfields:\n  height: [\n" };
        Equal(Throws<TerraneException>(() => new World(recipe)).Line >= 3, true);
    }

    public static void DisposingAFileDisposesAllThatCameOfIt()
    {
        var file = WorldFile.Create("disposed.terrane", Ramp);
        var stream = new TerrainStreamer(file.World, Convention.Godot, new() { Range = 32 });
        stream.Move(default);
        var positions = Geometry.Create(file.World, default, Convention.Godot).Sections[0].Positions;
        file.Dispose();
        file.Dispose();
        Throws<ObjectDisposedException>(file.Flush);
        Throws<ObjectDisposedException>(() => file.World.GetBlock(default));
        Throws<ObjectDisposedException>(() => stream.Poll(out _));
        Throws<ObjectDisposedException>(() => positions.ToArray<System.Numerics.Vector3>());
        WorldFile.Open("disposed.terrane").Dispose();
    }

    public static void ATokenOrDisposalEndsALongCall()
    {
        // Hours of work, unless it is ended.
        static void Survey(World world, CancellationToken token) =>
            world.ReadColumns(0, 0, 1024, 1024, new Column[1 << 20], 4096, cancellation: token);

        var world = new World("earth");
        using var source = new CancellationTokenSource(100);
        Throws<OperationCanceledException>(() => Survey(world, source.Token));
        Equal(world.GetBlock(new(0, 30000, 0)), 0);
        var disposal = Task.Delay(200).ContinueWith(_ => world.Dispose());
        Throws<ObjectDisposedException>(() => Survey(world, default));
        disposal.Wait();
    }

    public static void DisposalRacesSafelyWithShortCalls()
    {
        for (int round = 0; round < 20; round++)
        {
            var world = new World(Ramp);
            using var started = new CountdownEvent(2);
            var users = Enumerable.Range(0, 2).Select(_ => Task.Run(() => Throws<ObjectDisposedException>(() =>
            {
                started.Signal();
                for (int x = 0; ; x++)
                {
                    world.SetBlock(new(x % 64, 0, 0), 1);
                    Geometry.Create(world, default, Convention.Unity);
                }
            }))).ToArray();
            started.Wait();
            world.Dispose();
            Task.WaitAll(users);
        }
    }

    public static void FinalizersFreeAWorldAndItsStreamInAnyOrder()
    {
        static void Abandon()
        {
            var file = WorldFile.Create("abandoned.terrane", Ramp);
            file.World.SetBlock(new(0, 100, 0), 1);
            new TerrainStreamer(file.World, Convention.Unity, new() { Range = 32 }).Move(default);
        }

        var thread = new Thread(Abandon);
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        using var reopened = WorldFile.Open("abandoned.terrane");
        Equal(reopened.World.GetBlock(new(0, 100, 0)), 1);
    }
}
