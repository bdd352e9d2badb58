#include "record/answers.h"

#include "base/hash.h"
#include "base/sort.h"

static uint64_t pair_question(AgentId observer, AgentId target) {
    return hash_word(1, (uint64_t)observer.index << 32 | target.index);
}

static uint64_t ray_question(Vec3 origin, Vec3 direction, double range, AgentId observer, AgentId target) {
    return hash_number(hash_vec(hash_vec(pair_question(observer, target), origin), direction), range);
}

static void note_answer(Answers *answers, uint64_t question, double value) {
    const Answer answer = {question, answers->list.count, value};
    answers->is_incomplete |= !ARRAY_PUSH(answers->allocator, answers->list, answer);
}

static bool ask_game_raycast(void *user, Vec3 origin, Vec3 direction, double range, AgentId observer, AgentId target,
                             Hit *hit) {
    Answers *answers = (Answers *)user;
    const UserRaycast *game = &answers->game->raycast;
    const bool is_hit = game->cast(game->user, origin, direction, range, observer, target, hit);
    note_answer(answers, ray_question(origin, direction, range, observer, target), is_hit ? hit->distance : -1);
    return is_hit;
}

static double ask_game_rule(void *user, const RuleArguments *arguments) {
    Answers *answers = (Answers *)user;
    const double factor = answers->game->rule(answers->game->raycast.user, arguments);
    note_answer(answers, pair_question(arguments->observer, arguments->target), factor);
    return factor;
}

static double ask_game_hearing_rule(void *user, AgentId listener, const struct Noise *noise,
                                    const struct Arrival *arrival) {
    const Callbacks *game = ((const Answers *)user)->game;
    return game->hearing_rule(game->raycast.user, listener, noise, arrival);
}

Callbacks pc_note_answers(Answers *answers, Allocator *allocator, const Callbacks *game) {
    answers->allocator = allocator;
    answers->game = game;
    answers->list.count = 0;
    answers->is_incomplete = false;
    const Callbacks noting = {{game->raycast.cast ? ask_game_raycast : NULL, answers, no_id(), no_id()},
                              ask_game_rule,
                              ask_game_hearing_rule};
    return noting;
}

/* The first answer that the game gave to a question. */
static double noted_answer(Answers *answers, uint64_t question, double fallback) {
    uint32_t low = 0;
    for (uint32_t high = answers->list.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (answers->list.at[middle].question < question) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < answers->list.count && answers->list.at[low].question == question) return answers->list.at[low].value;
    answers->was_not_asked = true;
    return fallback;
}

static bool repeat_raycast(void *user, Vec3 origin, Vec3 direction, double range, AgentId observer, AgentId target,
                           Hit *hit) {
    hit->distance = noted_answer((Answers *)user, ray_question(origin, direction, range, observer, target), -1);
    hit->normal = v3(0, 0, 0);
    return hit->distance >= 0;
}

static double repeat_rule(void *user, const RuleArguments *arguments) {
    return noted_answer((Answers *)user, pair_question(arguments->observer, arguments->target), 1);
}

static bool answer_precedes(const Answer *a, const Answer *b) {
    return a->question != b->question ? a->question < b->question : a->order < b->order;
}

DEFINE_SORT(sort_answers, Answer, answer_precedes)

Callbacks pc_repeat_answers(Answers *answers) {
    sort_answers(answers->list.at, answers->list.count);
    const Callbacks repeating = {
        {answers->game->raycast.cast ? repeat_raycast : NULL, answers, no_id(), no_id()}, repeat_rule, NULL};
    return repeating;
}
