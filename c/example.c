/* The exported bot plays `guide` at Gin:  cc example.c rummy.o -lm -o example && ./example */

#include <stdio.h>
#include <stdlib.h>

#include "rummy.h"

static int32_t weights[RUMMY_WEIGHTS_SIZE];
static float room[RUMMY_ROOM_SIZE];

static int32_t checked(int32_t result) {
    if (result >= 0) return result;
    fprintf(stderr, "%s\n", rummy_message(result));
    exit(1);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "weights.bin";
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return 1;
    }
    int32_t size = (int32_t)fread(weights, sizeof *weights, RUMMY_WEIGHTS_SIZE, file);
    fclose(file);

    const int64_t seed = 1;
    rummy_rules rules = RUMMY_RULES_GIN;
    rummy_game game;
    rummy_status status;
    checked(rummy_start(&game, &rules, 2, seed, NULL));
    checked(rummy_get_status(&game, &status));

    for (int64_t move = 0; status.to_move >= 0; move++) {
        int8_t seen[RUMMY_OBSERVATION_SIZE], mask[RUMMY_NUM_ACTIONS];
        int32_t seat = status.to_move, round = status.round, action;
        checked(rummy_observe(&game, seat, seen, sizeof seen, mask));
        if (seat == 0)
            action = rummy_bot_act(weights, size, seen, sizeof seen, mask, seed, move, room,
                                   RUMMY_ROOM_SIZE);
        else
            action = rummy_rule_bot_act(RUMMY_BOT_GUIDE, seen, sizeof seen, mask, seed, move);

        int32_t outcome = checked(rummy_step(&game, checked(action), NULL, NULL));
        printf("seat %d: %s\n", seat,
               outcome == RUMMY_STEP_DECLINED ? "pass" : rummy_action_name(action));
        checked(rummy_get_status(&game, &status));
        if (outcome == RUMMY_STEP_ROUND_ENDED)
            printf("after round %d: %lld to %lld\n", round, (long long)status.scores[0],
                   (long long)status.scores[1]);
    }
    printf("winner: seat %d\n", status.winner);
    return 0;
}
