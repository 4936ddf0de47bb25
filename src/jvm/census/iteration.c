#include "jvm/census/iteration.h"

#include "jvm/census/census.h"
#include "jvm/java.h"
#include "jvm/names.h"
#include "jvm/pauses.h"
#include "jvm/walk/walker.h"

enum {
    STRAY_TAG = -1,
    /* Each costs the JVM a tag and a handle. */
    MOST_TAGGED_STRAYS = 50000,
};

/* A class's tag is its number in the tally. The tags are in an environment of their own, and go with it. */
struct iteration {
    jvmtiEnv *jvmti;
    struct tally *tally;
    /* Strays are the objects of classes that were loaded after the tagging. */
    uint64_t stray_objects;
    uint64_t stray_bytes;
};

/* A class that has no number may itself be tagged as a stray. */
static class_id class_of(jlong tag)
{
    return tag > 0 ? (class_id)tag : 0;
}

/* 0 if it has no name. */
static jlong tag_class(JNIEnv *jni, struct iteration *iteration, jclass class, struct bytes *name)
{
    jlong tag = java_name_class(jni, class, name) ? tally_class(iteration->tally, bytes_at(name, 0)) : 0;
    iteration->tally->lacks_memory |= name->has_failed;
    (*iteration->jvmti)->SetTag(iteration->jvmti, class, tag);
    return tag;
}

static bool tag_classes(JNIEnv *jni, struct iteration *iteration)
{
    jint count = 0;
    jclass *classes = java_list_classes(jni, &count);
    if (!classes)
        return false;
    struct bytes name = {0};
    for (jint index = 0; index < count; index++) {
        tag_class(jni, iteration, classes[index], &name);
        (*jni)->DeleteLocalRef(jni, classes[index]);
    }
    bytes_free(&name);
    java_free(classes);
    return !iteration->tally->lacks_memory;
}

static jint JNICALL count_object(jlong class_tag, jlong bytes, jlong *tag, jint length, void *context)
{
    (void)length;
    struct iteration *iteration = context;
    if (class_of(class_tag)) {
        tally_add_objects(iteration->tally, class_of(class_tag), 1, (uint64_t)bytes);
        return 0;
    }
    iteration->stray_bytes += (uint64_t)bytes;
    if (++iteration->stray_objects <= MOST_TAGGED_STRAYS && !*tag)
        *tag = STRAY_TAG;
    return 0;
}

static void place_stray(JNIEnv *jni, struct iteration *iteration, jobject stray, struct bytes *name)
{
    jvmtiEnv *jvmti = iteration->jvmti;
    jclass class = (*jni)->GetObjectClass(jni, stray);
    jlong tag = 0, bytes = 0;
    (*jvmti)->GetTag(jvmti, class, &tag);
    tag = tag ?: tag_class(jni, iteration, class, name);
    if (class_of(tag) && (*jvmti)->GetObjectSize(jvmti, stray, &bytes) == JVMTI_ERROR_NONE) {
        tally_add_objects(iteration->tally, class_of(tag), 1, (uint64_t)bytes);
        iteration->stray_objects--;
        iteration->stray_bytes -= (uint64_t)bytes;
    }
    (*jni)->DeleteLocalRef(jni, class);
}

/* Those that have been collected meanwhile, or were too many, count as other classes. */
static void place_strays(JNIEnv *jni, struct iteration *iteration)
{
    jvmtiEnv *jvmti = iteration->jvmti;
    jint count = 0;
    jobject *strays = NULL;
    if (iteration->stray_objects)
        (*jvmti)->GetObjectsWithTags(jvmti, 1, &(jlong){STRAY_TAG}, &count, &strays, NULL);
    java_expect_references(jni, count);
    struct bytes name = {0};
    for (jint index = 0; index < count; index++) {
        place_stray(jni, iteration, strays[index], &name);
        (*jni)->DeleteLocalRef(jni, strays[index]);
    }
    bytes_free(&name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)strays);
    if (iteration->stray_objects)
        tally_add_objects(iteration->tally, tally_class(iteration->tally, NAME_OF_OTHERS),
                          iteration->stray_objects, iteration->stray_bytes);
}

static jint JNICALL count_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *details,
                                    jlong class_tag, jlong referrer_class_tag, jlong bytes, jlong *tag,
                                    jlong *referrer_tag, jint length, void *context)
{
    (void)details;
    (void)bytes;
    (void)tag;
    (void)length;
    struct tally *tally = ((struct iteration *)context)->tally;
    if (kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT)
        tally_add_references(tally, class_of(referrer_class_tag), class_of(class_tag), 1);
    else if (kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD)
        tally_add_references(tally, tally_statics_of(tally, class_of(*referrer_tag)), class_of(class_tag), 1);
    return JVMTI_VISIT_OBJECTS;
}

static void collect(struct census_facts *facts)
{
    uint64_t pause_ns = pauses_totals().pause_ns, id_before = pauses_last().id;
    java_collect();
    struct collection last = pauses_last();
    bool has_collected = last.id > id_before;
    /* If the walker was given this collection too, its census comes first. */
    walker_finish();
    facts->id = has_collected && last.id > census_last_id() ? last.id : pauses_take_id();
    facts->collection_ns = pauses_totals().pause_ns - pause_ns;
    strcpy(facts->cause, has_collected ? last.cause : "no collection");
}

static bool count(JNIEnv *jni, struct iteration *iteration, bool wants_references)
{
    jvmtiEnv *jvmti = iteration->jvmti;
    struct census_facts *facts = &iteration->tally->facts;
    if ((*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_tag_objects = 1}) != JVMTI_ERROR_NONE ||
        !tag_classes(jni, iteration))
        return false;
    collect(facts);
    facts->usage = usage_now();
    facts->time_ns = events_now_ns();
    if ((*jvmti)->IterateThroughHeap(jvmti, 0, NULL,
                                     &(jvmtiHeapCallbacks){.heap_iteration_callback = count_object},
                                     iteration) != JVMTI_ERROR_NONE)
        return false;
    uint64_t iterated_ns = events_now_ns();
    place_strays(jni, iteration);
    uint64_t placing_ns = events_now_ns() - iterated_ns;
    if (wants_references &&
        (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL,
                                   &(jvmtiHeapCallbacks){.heap_reference_callback = count_reference},
                                   iteration) != JVMTI_ERROR_NONE)
        intern_clear(&iteration->tally->references);
    facts->counting_ns = events_now_ns() - facts->time_ns;
    facts->pause_added_ns = facts->counting_ns - placing_ns;
    facts->is_in_pause = true;
    return true;
}

bool iteration_take_census(JNIEnv *jni, enum census_trigger trigger, bool wants_references)
{
    struct iteration iteration = {.tally = tally_make()};
    bool is_counted = iteration.tally &&
                      (*agent.vm)->GetEnv(agent.vm, (void **)&iteration.jvmti, JVMTI_VERSION_11) == JNI_OK;
    if (is_counted) {
        iteration.tally->facts.trigger = trigger;
        is_counted = count(jni, &iteration, wants_references);
        (*iteration.jvmti)->DisposeEnvironment(iteration.jvmti);
    }
    if (is_counted)
        return census_publish(iteration.tally);
    bool lacks_memory = !iteration.tally || iteration.tally->lacks_memory;
    tally_free(iteration.tally);
    census_discard(pauses_last().id,
                   lacks_memory ? "there is no memory for it" : "JVMTI has refused to iterate");
    return false;
}
