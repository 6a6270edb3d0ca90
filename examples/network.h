// What server.c and client.c share: their messages, and how they travel over a POSIX socket.
#ifndef TERRANE_EXAMPLES_NETWORK_H
#define TERRANE_EXAMPLES_NETWORK_H

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <terrane/anchors.h>
#include <terrane/sync.h>
#include <terrane/terrane.h>
#include <unistd.h>

enum kind {
    HELLO, // both ways, with a fingerprint; the client's says where its player stands
    SET,   // the client asks for a block at a place
    EDITS, // the server gives a chunk's edits
    WAIT,  // the client asks to hear when all is saved and at rest
    SAVED, // the answer, with a digest of the ground around the player
};

// Both ends are on one machine, so this is sent as it lies in memory, and its bytes follow it.
struct message {
    uint32_t kind, byte_count;
    trn_position place;
    uint64_t number;
};

// A player sees this many blocks each way, and builds half as far.
enum { RANGE = 32 };

static inline trn_box box_around(trn_position place) {
    return (trn_box){place.x - RANGE, place.y - RANGE, place.z - RANGE,
                     2 * RANGE,       2 * RANGE,       2 * RANGE};
}

static inline struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static inline bool send_message(int socket, struct message message, const void *bytes) {
    return send(socket, &message, sizeof message, MSG_NOSIGNAL) == sizeof message &&
           (message.byte_count == 0 ||
            send(socket, bytes, message.byte_count, MSG_NOSIGNAL) == (ssize_t)message.byte_count);
}

static inline bool receive_message(int socket, struct message *message, void *bytes,
                                   size_t capacity) {
    return recv(socket, message, sizeof *message, MSG_WAITALL) == sizeof *message &&
           message->byte_count <= capacity &&
           (message->byte_count == 0 ||
            recv(socket, bytes, message->byte_count, MSG_WAITALL) == (ssize_t)message->byte_count);
}

static inline void require(bool succeeded, const trn_error *error) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

// Sums up the blocks and the light around a player, to show that both ends have the same.
static inline uint64_t digest_around(trn_world *world, trn_position place) {
    enum { VOLUME = 8 * RANGE * RANGE * RANGE };
    static trn_block blocks[VOLUME];
    static trn_light lights[VOLUME];
    trn_box box = box_around(place);
    trn_light_options options = {.size = sizeof options, .blocks = blocks};
    trn_error error;
    require(trn_world_read_light(world, &box, lights, &options, &error), &error);
    uint64_t digest = 0;
    for (int i = 0; i < VOLUME; i++) {
        digest += blocks[i] + ((uint64_t)lights[i].sky << 16) + ((uint64_t)lights[i].color << 20);
        digest *= UINT64_C(0x100000001b3);
    }
    return digest;
}

#endif
