// Serves a world file to client.c, on this machine only. It prints its port, and runs until it is
// stopped. A real game would also move its players, and queue what a slow client cannot take yet.
// Usage: server FILE
#include "network.h"

#include <terrane/world_file.h>
#include <time.h>

enum { PLAYER_LIMIT = 64, TICK_NANOSECONDS = 1000000000 / 20 };
enum { TICKS_A_FLOW = 20 / TRN_FLOW_TICKS_A_SECOND };

struct player {
    enum { ABSENT, GREETING, LOADING, PLAYING, WAITING } state;
    int socket;
    trn_position place;
};

struct server {
    trn_world_file *file;
    trn_world *world; // a handle that never waits
    trn_anchors *anchors;
    int listener;
    uint64_t changes_since;
    bool is_flowing;
    struct player players[PLAYER_LIMIT]; // a player's index is its anchor's id
};

static uint64_t id_of(const struct server *server, const struct player *player) {
    return (uint64_t)(player - server->players);
}

static void drop(struct server *server, struct player *player) {
    if (player->state != ABSENT) {
        trn_anchors_remove(server->anchors, id_of(server, player));
        close(player->socket);
        player->state = ABSENT;
    }
}

static bool can_read(int socket) {
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 0) > 0;
}

static void admit(struct server *server, struct player *player) {
    player->socket = accept(server->listener, NULL, NULL);
    // A client that stalls within a message is dropped.
    const struct timeval patience = {.tv_sec = 5};
    setsockopt(player->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(player->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    player->state = GREETING;
    uint8_t fingerprint[TRN_FINGERPRINT_BYTES];
    trn_world_fingerprint(server->world, fingerprint);
    if (!send_message(player->socket, (struct message){HELLO, sizeof fingerprint}, fingerprint)) {
        drop(server, player);
    }
}

static bool is_near(trn_position a, trn_position b, int64_t reach) {
    return a.x >= b.x - reach && a.x <= b.x + reach && a.y >= b.y - reach && a.y <= b.y + reach &&
           a.z >= b.z - reach && a.z <= b.z + reach;
}

// Nothing that a client says is trusted. False drops it.
static bool hear(struct server *server, struct player *player) {
    struct message message;
    uint8_t bytes[TRN_FINGERPRINT_BYTES];
    if (!receive_message(player->socket, &message, bytes, sizeof bytes) ||
        (message.kind == HELLO) != (player->state == GREETING) ||
        !is_near(message.place, (trn_position){0}, TRN_HORIZONTAL_LIMIT)) {
        return false;
    }
    trn_box box = box_around(message.place);
    switch (message.kind) {
    case HELLO:
        player->place = message.place;
        player->state = LOADING;
        return trn_world_check_fingerprint(server->world, bytes, message.byte_count, NULL) &&
               trn_box_check(&box, NULL) &&
               trn_anchors_place(server->anchors, id_of(server, player), &box, NULL);
    case SET:
        server->is_flowing = true;
        return is_near(message.place, player->place, RANGE / 2) && message.number <= UINT16_MAX &&
               trn_world_set(server->world, message.place, (trn_block)message.number, NULL);
    case WAIT:
        player->state = WAITING;
        return true;
    default:
        return false;
    }
}

static void send_edits(struct server *server, struct player *player, trn_position chunk) {
    static uint8_t bytes[TRN_EDITS_BYTE_LIMIT];
    size_t count;
    if (player->state >= PLAYING &&
        !(trn_world_encode_edits(server->world, chunk, true, bytes, sizeof bytes, &count, NULL) &&
          send_message(player->socket, (struct message){EDITS, (uint32_t)count, chunk}, bytes))) {
        drop(server, player);
    }
}

// A player who joins, however late, gets only the edited chunks around it.
static void welcome(struct server *server, struct player *player) {
    trn_position chunks[3 * 3 * 3]; // all that its box can touch
    trn_box box = box_around(player->place);
    size_t count;
    trn_world_edited_chunks(server->world, &box, chunks, 3 * 3 * 3, &count, NULL);
    player->state = PLAYING;
    for (size_t i = 0; i < count; i++) {
        send_edits(server, player, chunks[i]);
    }
}

static bool spans_meet(int64_t chunk, int64_t start, int64_t length) {
    return (chunk + 1) * TRN_CHUNK_SIZE > start && chunk * TRN_CHUNK_SIZE < start + length;
}

// However a chunk has changed, by a player or by flowing water, those who see it get its edits.
static void send_changes(struct server *server) {
    trn_position chunk;
    while (trn_world_poll_changes(server->world, &server->changes_since, &chunk, 1)) {
        for (int i = 0; i < PLAYER_LIMIT; i++) {
            trn_box box = box_around(server->players[i].place);
            if (spans_meet(chunk.x, box.x, box.width) && spans_meet(chunk.y, box.y, box.height) &&
                spans_meet(chunk.z, box.z, box.depth)) {
                send_edits(server, &server->players[i], chunk);
            }
        }
    }
}

static void flow(struct server *server) {
    trn_flow_report report = {.size = sizeof report};
    trn_error error;
    bool has_run = trn_world_flow(server->world, 0, &report, &error);
    require(has_run || error.status == TRN_NOT_LOADED, &error);
    server->is_flowing = !has_run || report.pending_chunks > 0;
}

// The file saves by itself, on its own thread. This flush, which makes the answer a promise, is the
// one call here that waits for the disk.
static void answer_if_at_rest(struct server *server, struct player *player) {
    trn_anchors_statistics statistics = {.size = sizeof statistics};
    trn_anchors_measure(server->anchors, &statistics);
    if (server->is_flowing || statistics.queued_chunks > 0) {
        return;
    }
    trn_error error;
    require(trn_world_file_flush(server->file, &error), &error);
    struct message saved = {SAVED, .number = digest_around(server->world, player->place)};
    player->state = PLAYING;
    if (!send_message(player->socket, saved, NULL)) {
        drop(server, player);
    }
}

static void serve(struct server *server, struct player *player) {
    if (player->state == ABSENT && can_read(server->listener)) {
        admit(server, player);
    }
    if (player->state == LOADING &&
        trn_anchors_has_ground(server->anchors, id_of(server, player))) {
        welcome(server, player);
    }
    // A few messages a tick, so that no client takes all of the time.
    for (int i = 0; i < 16 && (player->state == GREETING || player->state == PLAYING); i++) {
        if (can_read(player->socket) && !hear(server, player)) {
            drop(server, player);
        }
    }
}

static void tick(struct server *server, uint64_t number) {
    for (int i = 0; i < PLAYER_LIMIT; i++) {
        serve(server, &server->players[i]);
    }
    if (number % TICKS_A_FLOW == 0) {
        flow(server);
    }
    trn_error error;
    require(trn_anchors_update(server->anchors, &error), &error);
    send_changes(server);
    for (int i = 0; i < PLAYER_LIMIT; i++) {
        if (server->players[i].state == WAITING) {
            answer_if_at_rest(server, &server->players[i]);
        }
    }
}

// Port 0 lets the system choose a free one.
static int listen_on_loopback(void) {
    struct sockaddr_in address = loopback(0);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, PLAYER_LIMIT) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0) {
        perror("could not listen");
        exit(EXIT_FAILURE);
    }
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return listener;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("Usage: server FILE\n", stderr);
        return 2;
    }
    static struct server server = {.is_flowing = true};
    trn_error error;
    server.file = trn_world_file_open(arguments[1], TRN_ACCESS_WRITE, NULL, &error);
    require(server.file, &error);
    server.world = trn_world_without_waiting(trn_world_file_world(server.file), &error);
    require(server.world, &error);
    server.anchors = trn_anchors_create(server.world, NULL, &error);
    require(server.anchors, &error);
    server.listener = listen_on_loopback();
    for (uint64_t number = 0;; number++) {
        tick(&server, number);
        nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
    }
}
