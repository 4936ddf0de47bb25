#include "jvm/sites/followed.h"

#include "jvm/pauses.h"

/* Frees it unless it stays. */
static bool stays(JNIEnv *jni, struct sample *sample, size_t floor_bytes)
{
    sample->shown.weight_bytes = sample_raffle(sample->shown.weight_bytes, floor_bytes);
    if (sample->shown.weight_bytes && !(*jni)->IsSameObject(jni, sample->object, NULL))
        return true;
    sample_free(jni, sample);
    return false;
}

static void thin(JNIEnv *jni, struct followed *followed, size_t floor_bytes)
{
    size_t count = 0;
    for (size_t index = 0; index < followed->count; index++)
        if (stays(jni, followed->samples[index], floor_bytes))
            followed->samples[count++] = followed->samples[index];
    followed->count = count;
}

static void make_room(JNIEnv *jni, struct followed *followed)
{
    thin(jni, followed, 0);
    while (followed->count > MOST_FOLLOWED - MOST_FOLLOWED / 8) {
        size_t least_bytes = SIZE_MAX;
        for (size_t index = 0; index < followed->count; index++)
            least_bytes = min_size(least_bytes, followed->samples[index]->shown.weight_bytes);
        followed->floor_bytes = max_size(followed->floor_bytes, least_bytes + least_bytes / 2);
        thin(jni, followed, followed->floor_bytes);
    }
}

void followed_add(JNIEnv *jni, struct followed *followed, struct sample *sample)
{
    if (followed->count == MOST_FOLLOWED)
        make_room(jni, followed);
    if (stays(jni, sample, followed->floor_bytes))
        followed->samples[followed->count++] = sample;
}

void followed_sweep(JNIEnv *jni, struct followed *followed)
{
    followed->swept_collections = pauses_totals().collections;
    thin(jni, followed, 0);
    if (followed->count < MOST_FOLLOWED / 4)
        followed->floor_bytes /= 2;
}

void followed_sweep_if_due(JNIEnv *jni, struct followed *followed)
{
    if (followed->swept_collections != pauses_totals().collections)
        followed_sweep(jni, followed);
}

void followed_clear(JNIEnv *jni, struct followed *followed)
{
    while (followed->count)
        sample_free(jni, followed->samples[--followed->count]);
    followed->floor_bytes = 0;
}
