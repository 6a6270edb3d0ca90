// A client for server.c. It generates the land for itself, and gets only edits from the server.
// Usage: client PRESET|FILE.yaml SEED
// It takes these lines from its input:
//   join PORT X Y Z   stands there in a server's world; also after the server has been restarted
//   set X Y Z BLOCK   builds, within 16 blocks of that place
//   wait              prints a digest of blocks and light, once the server has saved all
#include "network.h"

#include <inttypes.h>

enum { UNSAVED_LIMIT = 4096 };

struct client {
    trn_world_options options;
    trn_world *world;
    int socket; // -1 while there is no server
    trn_position place;
    // A server that dies may lose what it has not called saved, so these are sent again.
    struct message unsaved[UNSAVED_LIMIT];
    int unsaved_count;
};

static void quit(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    exit(EXIT_FAILURE);
}

static void hang_up(struct client *client) {
    if (client->socket >= 0) {
        close(client->socket);
    }
    client->socket = -1;
}

// Acts on the server's next message. False if the server has gone.
static bool hear(struct client *client, struct message *message) {
    static uint8_t bytes[TRN_EDITS_BYTE_LIMIT];
    trn_error error;
    if (!receive_message(client->socket, message, bytes, sizeof bytes)) {
        hang_up(client);
        return false;
    }
    if (message->kind == HELLO) {
        require(trn_world_check_fingerprint(client->world, bytes, message->byte_count, &error),
                &error);
    } else if (message->kind == EDITS) {
        require(trn_world_apply_edits(client->world, message->place, bytes, message->byte_count,
                                      &error),
                &error);
    }
    return true;
}

static void join(struct client *client, uint16_t port) {
    // It starts from the generated land, since it may have seen edits that the server has lost.
    trn_error error;
    trn_world_destroy(client->world);
    client->world = trn_world_create(&client->options, &error);
    require(client->world, &error);

    hang_up(client);
    struct sockaddr_in address = loopback(port);
    uint8_t fingerprint[TRN_FINGERPRINT_BYTES];
    trn_world_fingerprint(client->world, fingerprint);
    struct message hello = {HELLO, sizeof fingerprint, client->place};
    client->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(client->socket, (struct sockaddr *)&address, sizeof address) != 0 ||
        !send_message(client->socket, hello, fingerprint) || !hear(client, &hello)) {
        quit("could not join the server");
    }
    for (int i = 0; i < client->unsaved_count; i++) {
        send_message(client->socket, client->unsaved[i], NULL);
    }
}

// The block appears here when the server sends its chunk's edits.
static void set(struct client *client, trn_position place, const char *name) {
    trn_block block;
    trn_error error;
    require(trn_world_block_named(client->world, name, &block, &error), &error);
    if (client->unsaved_count == UNSAVED_LIMIT) {
        quit("too many blocks without a wait");
    }
    struct message message = {SET, 0, place, block};
    client->unsaved[client->unsaved_count++] = message;
    send_message(client->socket, message, NULL);
}

static void wait_until_saved(struct client *client) {
    struct message message = {WAIT};
    send_message(client->socket, message, NULL);
    while (message.kind != SAVED) {
        if (!hear(client, &message)) {
            quit("the server has gone, or has refused a block");
        }
    }
    client->unsaved_count = 0;
    uint64_t digest = digest_around(client->world, client->place);
    printf("%016" PRIx64 " %s\n", digest,
           digest == message.number ? "as on the server" : "but not on the server");
    fflush(stdout);
}

static void obey(struct client *client, char *line) {
    const char *words[6] = {0};
    int64_t numbers[6] = {0};
    int count = 0;
    for (char *word = strtok(line, " \r\n"); word && count < 6; word = strtok(NULL, " \r\n")) {
        numbers[count] = strtoll(word, NULL, 10);
        words[count++] = word;
    }
    if (count == 5 && strcmp(words[0], "join") == 0) {
        client->place = (trn_position){numbers[2], numbers[3], numbers[4]};
        join(client, (uint16_t)numbers[1]);
    } else if (count == 5 && strcmp(words[0], "set") == 0 && client->world) {
        set(client, (trn_position){numbers[1], numbers[2], numbers[3]}, words[4]);
    } else if (count == 1 && strcmp(words[0], "wait") == 0 && client->world) {
        wait_until_saved(client);
    } else if (count > 0) {
        quit("expected \"join PORT X Y Z\", and then \"set X Y Z BLOCK\" or \"wait\"");
    }
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("Usage: client PRESET|FILE.yaml SEED\n", stderr);
        return 2;
    }
    static struct client client = {.options.size = sizeof client.options, .socket = -1};
    *(strchr(arguments[1], '.') ? &client.options.recipe_path : &client.options.preset) =
        arguments[1];
    trn_error error;
    require(trn_seed_read(arguments[2], &client.options.seed, &error), &error);

    setvbuf(stdin, NULL, _IONBF, 0); // so that poll sees every line that is still to be read
    for (char line[256];;) {
        struct pollfd sources[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                                   {.fd = client.socket, .events = POLLIN}};
        poll(sources, 2, -1);
        if (sources[1].revents) {
            hear(&client, &(struct message){0});
        } else if (fgets(line, sizeof line, stdin)) {
            obey(&client, line);
        } else {
            break;
        }
    }
    hang_up(&client);
    trn_world_destroy(client.world);
    return EXIT_SUCCESS;
}
