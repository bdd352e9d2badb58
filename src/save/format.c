/* One set of functions lists the fields, and serves for both writing and reading, so that the two cannot differ. */
#include "save/format.h"

#include <float.h>

#include "base/limits.h"
#include "world/team_name.h"

#define SAVE_TITLE "perception-knowledge"
#define CHECKSUM_DIGITS 16
#define FNV_START 0xcbf29ce484222325u
#define FNV_PRIME 0x100000001b3u
#define NO_TIME_BITS 0x7ff8000000000000u /* processors differ in which NaN they make */

/* Bounds that no game reaches, which keep a loaded world's arithmetic finite. */
#define LATEST_TIME 1e40
#define MOST_UPDATES ((uint64_t)1 << 62)

/* The most bytes of a Knowledge that one character of text can stand for. */
#define BYTES_PER_CHARACTER 8

typedef struct Coder {
    const TextSink *sink; /* NULL when reading */
    uint64_t checksum;    /* of what has been written */
    SaveReader reader;
    bool is_damaged; /* once it is, every number reads as 0 */
} Coder;

static uint64_t add_to_save_checksum(uint64_t checksum, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) checksum = (checksum ^ (uint8_t)text[i]) * FNV_PRIME;
    return checksum;
}

static void write_save_text(Coder *coder, const char *text, size_t length) {
    coder->checksum = add_to_save_checksum(coder->checksum, text, length);
    coder->sink->write(coder->sink->user, text, length);
}

/* A space, and then the number in hex, padded to at least `digits` digits. */
static void write_save_number(Coder *coder, uint64_t number, int digits) {
    char text[CHECKSUM_DIGITS + 1], *end = text + sizeof text, *at = end;
    for (; number > 0 || digits > 0; number >>= 4, digits--) *--at = "0123456789abcdef"[number & 15];
    *--at = ' ';
    write_save_text(coder, at, (size_t)(end - at));
}

static void require_of_save(Coder *coder, bool condition) {
    PC_ASSERT(condition || !coder->sink);
    coder->is_damaged |= !condition;
}

static uint64_t read_save_number(Coder *coder) {
    SaveReader *reader = &coder->reader;
    uint64_t number = 0;
    int digits = 0;
    require_of_save(coder, reader->at < reader->end && *reader->at++ == ' ');
    for (; !coder->is_damaged && reader->at < reader->end && *reader->at != ' '; reader->at++) {
        const char digit = *reader->at;
        const bool is_letter = digit >= 'a' && digit <= 'f';
        require_of_save(coder, (is_letter || (digit >= '0' && digit <= '9')) && ++digits <= CHECKSUM_DIGITS);
        number = number << 4 | (uint64_t)((is_letter ? digit - 'a' + 10 : digit - '0') & 15);
    }
    require_of_save(coder, digits > 0);
    return coder->is_damaged ? 0 : number;
}

/* Writes `number`, or reads one in its place. Returns the number either way. */
static uint64_t code_number(Coder *coder, uint64_t number, uint64_t least, uint64_t most) {
    if (coder->sink) {
        write_save_number(coder, number, 1);
    } else {
        number = read_save_number(coder);
    }
    require_of_save(coder, number >= least && number <= most);
    return coder->is_damaged ? 0 : number;
}

static void code_whole(Coder *coder, uint32_t *whole, uint32_t least, uint32_t most) {
    *whole = (uint32_t)code_number(coder, *whole, least, most);
}

static void code_bits(Coder *coder, double *real) {
    uint64_t bits = NO_TIME_BITS;
    if (!isnan(*real)) memcpy(&bits, real, sizeof bits);
    bits = code_number(coder, bits, 0, UINT64_MAX);
    memcpy(real, &bits, sizeof bits);
}

static void code_real(Coder *coder, double *real, double least, double most) {
    code_bits(coder, real);
    require_of_save(coder, *real >= least && *real <= most);
}

static void code_vector(Coder *coder, Vec3 *vector, double most) {
    code_real(coder, &vector->x, -most, most);
    code_real(coder, &vector->y, -most, most);
    code_real(coder, &vector->z, -most, most);
}

/* From here on, each array's capacity is its length in the text. */
#define CODE_SIZE(array) ((array).capacity = (uint32_t)code_number(coder, (array).count, 0, INT32_MAX))

static void code_sizes(Coder *coder, Knowledge *knowledge) {
    CODE_SIZE(knowledge->name_bytes);
    CODE_SIZE(knowledge->teams);
    CODE_SIZE(knowledge->names);
    CODE_SIZE(knowledge->agents);
    CODE_SIZE(knowledge->list);
    CODE_SIZE(knowledge->sightings);
    CODE_SIZE(knowledge->team_sightings);
    CODE_SIZE(knowledge->memories);
    CODE_SIZE(knowledge->noises);
    CODE_SIZE(knowledge->changes);
}

/* Names take their bytes from `name_bytes` in turn, so the count of that says how many have been used. */
static void code_name(Coder *coder, Knowledge *knowledge, Name *name, bool is_team) {
    if (is_team) name->kind = (char)code_number(coder, (uint64_t)name->kind, 'a', 'z');
    name->length =
        (size_t)code_number(coder, name->length, 0, knowledge->name_bytes.capacity - knowledge->name_bytes.count);
    char *bytes = knowledge->name_bytes.at + knowledge->name_bytes.count;
    PC_ASSERT(!coder->sink || name->bytes == bytes);
    for (size_t i = 0; i < name->length; i++) bytes[i] = (char)code_number(coder, (uint8_t)bytes[i], 0, UINT8_MAX);
    name->bytes = bytes;
    knowledge->name_bytes.count += (uint32_t)name->length;
    if (is_team) require_of_save(coder, is_team_name(*name));
}

static void code_clock(Coder *coder, Knowledge *knowledge) {
    code_real(coder, &knowledge->now, 0, LATEST_TIME);
    knowledge->updates = code_number(coder, knowledge->updates, 0, coder->sink ? UINT64_MAX : MOST_UPDATES);
    knowledge->last_unbudgeted = code_number(coder, knowledge->last_unbudgeted, 0, knowledge->updates);
    code_whole(coder, &knowledge->phases_given, 0, UINT32_MAX);
}

static void code_agent(Coder *coder, const Knowledge *knowledge, SavedAgent *agent) {
    code_real(coder, &agent->period_start, -HUGE_VAL, LATEST_TIME);
    code_whole(coder, &agent->updates_since_look, 0, UINT32_MAX);
    require_of_save(coder, agent->updates_since_look <= knowledge->updates);
}

/* `slot` counts from 1. */
static void code_slot(Coder *coder, Knowledge *knowledge, uint32_t slot) {
    uint32_t *listed = &knowledge->list.at[slot - 1];
    code_whole(coder, listed, 0, knowledge->agents.count);
    if (*listed == 0 || coder->sink) return;
    require_of_save(coder, knowledge->agents.at[*listed - 1].slot == 0);
    knowledge->agents.at[*listed - 1].slot = slot;
}

/* Pairs must come in rising order, so that none comes twice. `last` is the one before. */
static void code_pair(Coder *coder, uint32_t agents, uint32_t *observer, uint32_t *target, uint64_t *last) {
    code_whole(coder, observer, 1, agents);
    code_whole(coder, target, 0, agents);
    const uint64_t pair = (uint64_t)*observer << 32 | (*target > 0 ? *target : UINT32_MAX);
    require_of_save(coder, pair > *last || (pair == *last && *target == 0));
    *last = pair;
}

static void code_sighting(Coder *coder, const Knowledge *knowledge, SavedSighting *sighting, uint64_t *last) {
    code_pair(coder, knowledge->agents.count, &sighting->observer, &sighting->target, last);
    code_whole(coder, &sighting->team, 0, knowledge->teams.count);
    code_real(coder, &sighting->strength, 0, DBL_MAX);
    require_of_save(coder, sighting->target > 0 && sighting->target != sighting->observer && sighting->strength > 0);
}

static void code_team_sighting(Coder *coder, const Knowledge *knowledge, SavedTeamSighting *sighting) {
    code_whole(coder, &sighting->target, 1, knowledge->agents.count);
    code_whole(coder, &sighting->team, 0, knowledge->teams.count);
}

static void code_memory(Coder *coder, const Knowledge *knowledge, SavedMemory *memory, uint64_t *last) {
    code_pair(coder, knowledge->agents.count, &memory->observer, &memory->target, last);
    code_whole(coder, &memory->state, 1, knowledge->names.count);
    code_whole(coder, &memory->state_is_old, 0, 1);
    code_whole(coder, &memory->sense, SENSE_SIGHT, SENSE_ALERT);
    code_real(coder, &memory->level, 0, 1);
    code_real(coder, &memory->age, 0, LATEST_TIME);
    code_bits(coder, &memory->looked_at);
    require_of_save(coder, !isinf(memory->looked_at));
    code_vector(coder, &memory->position, PC_MAX_COORDINATE);
    code_vector(coder, &memory->velocity, DBL_MAX);
}

static void code_noise(Coder *coder, const Knowledge *knowledge, SavedNoise *noise) {
    code_whole(coder, &noise->source, 0, knowledge->agents.count);
    code_whole(coder, &noise->source_team, 0, knowledge->teams.count);
    code_whole(coder, &noise->source_layer, noise->source > 0, knowledge->names.count);
    code_vector(coder, &noise->position, PC_MAX_COORDINATE);
    code_real(coder, &noise->range, 0, HUGE_VAL);
    code_real(coder, &noise->level, 0, DBL_MAX);
}

static void code_change(Coder *coder, const Knowledge *knowledge, SavedChange *change) {
    code_whole(coder, &change->observer, 1, knowledge->agents.count);
    code_whole(coder, &change->target, 0, knowledge->agents.count);
    code_whole(coder, &change->new_state, 1, knowledge->names.count);
    code_whole(coder, &change->old_state, 1, knowledge->names.count);
}

/* Sets an array's count to its capacity, and loops `i` over it. */
#define FOR_CODED(array)                                                                                               \
    (array).count = (array).capacity;                                                                                  \
    for (uint32_t i = 0; i < (array).count; i++)

static void code_contents(Coder *coder, Knowledge *knowledge) {
    uint64_t last_sighting = 0, last_memory = 0;
    knowledge->name_bytes.count = 0;
    code_clock(coder, knowledge);
    FOR_CODED(knowledge->teams) code_name(coder, knowledge, &knowledge->teams.at[i].name, true);
    FOR_CODED(knowledge->names) code_name(coder, knowledge, &knowledge->names.at[i].name, false);
    FOR_CODED(knowledge->agents) code_agent(coder, knowledge, &knowledge->agents.at[i]);
    FOR_CODED(knowledge->list) code_slot(coder, knowledge, i + 1);
    FOR_CODED(knowledge->sightings) code_sighting(coder, knowledge, &knowledge->sightings.at[i], &last_sighting);
    FOR_CODED(knowledge->team_sightings) code_team_sighting(coder, knowledge, &knowledge->team_sightings.at[i]);
    FOR_CODED(knowledge->memories) code_memory(coder, knowledge, &knowledge->memories.at[i], &last_memory);
    FOR_CODED(knowledge->noises) code_noise(coder, knowledge, &knowledge->noises.at[i]);
    FOR_CODED(knowledge->changes) code_change(coder, knowledge, &knowledge->changes.at[i]);
    require_of_save(coder, knowledge->name_bytes.count == knowledge->name_bytes.capacity);
}

void pc_write_save(Knowledge *knowledge, const TextSink *sink) {
    Coder coder = {sink, FNV_START, {NULL, NULL, 0}, false};
    write_save_text(&coder, SAVE_TITLE, strlen(SAVE_TITLE));
    write_save_number(&coder, SAVE_VERSION, 1);
    code_sizes(&coder, knowledge);
    code_contents(&coder, knowledge);
    write_save_number(&coder, coder.checksum, CHECKSUM_DIGITS);
}

/* An editor may have added a byte-order mark, or white space at either end. */
static SaveReader trim_save(const char *text, size_t length) {
    SaveReader reader = {text, text + length, 0};
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) reader.at += 3;
    while (reader.at < reader.end && *reader.at && strchr(" \t\r\n", *reader.at)) reader.at++;
    while (reader.at < reader.end && reader.end[-1] && strchr(" \t\r\n", reader.end[-1])) reader.end--;
    return reader;
}

SaveProblem pc_begin_reading_save(SaveReader *reader, const char *text, size_t length, Knowledge *knowledge) {
    const SaveReader whole = trim_save(text, length);
    const size_t title = strlen(SAVE_TITLE);
    if ((size_t)(whole.end - whole.at) < title || memcmp(whole.at, SAVE_TITLE, title) != 0)
        return SAVE_IS_SOMETHING_ELSE;
    Coder coder = {NULL, 0, {whole.at + title, whole.end, 0}, false};
    reader->version = code_number(&coder, 0, 1, UINT32_MAX);
    if (reader->version > SAVE_VERSION) return SAVE_IS_NEWER;
    if (coder.is_damaged || coder.reader.end - coder.reader.at <= CHECKSUM_DIGITS) return SAVE_IS_DAMAGED;

    coder.reader.end -= CHECKSUM_DIGITS + 1;
    Coder tail = {NULL, 0, {coder.reader.end, whole.end, 0}, false};
    const uint64_t checksum = add_to_save_checksum(FNV_START, whole.at, (size_t)(coder.reader.end - whole.at));
    if (read_save_number(&tail) != checksum || tail.is_damaged || tail.reader.at != whole.end) return SAVE_IS_DAMAGED;

    PC_ZERO(*knowledge);
    code_sizes(&coder, knowledge);
    reader->at = coder.reader.at;
    reader->end = coder.reader.end;
    return coder.is_damaged || pc_knowledge_bytes(knowledge) / BYTES_PER_CHARACTER > length ? SAVE_IS_DAMAGED : SAVE_OK;
}

SaveProblem pc_finish_reading_save(const SaveReader *reader, Knowledge *knowledge) {
    Coder coder = {NULL, 0, *reader, false};
    code_contents(&coder, knowledge);
    return coder.is_damaged || coder.reader.at != coder.reader.end ? SAVE_IS_DAMAGED : SAVE_OK;
}
