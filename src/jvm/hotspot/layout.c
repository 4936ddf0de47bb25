#include "jvm/hotspot/layout.h"

#include "jvm/hotspot/flags.h"
#include "jvm/hotspot/tables.h"
#include "jvm/java.h"

#define COMPRESSION(modern, part, field)                                                                     \
    modern "::" field "|" modern "::" part "." field "|Universe::" part "." field
#define KNOWN_KLASS(name)                                                                                    \
    "vmClasses::_klasses[static_cast<int>(vmClassID::" name                                                  \
    "_klass_knum)]|SystemDictionary::_well_known_klasses[SystemDictionary::" name "_klass_knum]"

struct layout layout;

static void read_references(const char **missing)
{
    layout.alignment = flags_number("ObjectAlignmentInBytes");
    if (!layout.alignment && !*missing)
        *missing = "ObjectAlignmentInBytes";
    layout.reference_bytes = flags_is_on("UseCompressedOops") ? sizeof(uint32_t) : sizeof(uintptr_t);
    layout.reference_base =
        TABLES_VALUE(uintptr_t, COMPRESSION("CompressedOops", "_narrow_oop", "_base"), missing);
    layout.reference_shift =
        TABLES_VALUE(unsigned, COMPRESSION("CompressedOops", "_narrow_oop", "_shift"), missing);
}

/* An array's length follows whatever the header has. */
static void read_header(const char **missing)
{
    bool is_compact = flags_is_on("UseCompactObjectHeaders");
    layout.klass_mask = UINTPTR_MAX;
    layout.klass_word = tables_offset(is_compact ? "oopDesc::_mark" : "oopDesc::_metadata._klass", missing);
    layout.array_length = layout.klass_word + sizeof(uintptr_t);
    if (is_compact) {
        layout.klass_bit = (unsigned)tables_constant("markWord::klass_shift", missing);
    } else if (flags_is_on("UseCompressedClassPointers")) {
        layout.klass_mask = UINT32_MAX;
        layout.array_length = layout.klass_word + tables_size("narrowKlass", missing);
    } else {
        return;
    }
    layout.klass_base =
        TABLES_VALUE(uintptr_t, COMPRESSION("CompressedKlassPointers", "_narrow_klass", "_base"), missing);
    layout.klass_shift =
        TABLES_VALUE(unsigned, COMPRESSION("CompressedKlassPointers", "_narrow_klass", "_shift"), missing);
}

static void read_klass(const char **missing)
{
    layout.klass.bytes = tables_size("Klass", missing);
    layout.klass.helper = tables_offset("Klass::_layout_helper", missing);
    layout.klass.name = tables_offset("Klass::_name", missing);
    layout.klass.loader_data = tables_offset("Klass::_class_loader_data", missing);
    layout.klass.first_super = tables_offset("Klass::_primary_supers[0]", missing);
    layout.klass.vtable_words = tables_offset("Klass::_vtable_len", missing);
    layout.klass.instance_bytes = tables_size("InstanceKlass", missing);
    layout.klass.itable_words = tables_offset("InstanceKlass::_itable_len", missing);
    layout.klass.map_words = tables_offset("InstanceKlass::_nonstatic_oop_map_size", missing);
    layout.symbol_length = tables_offset("Symbol::_length", missing);
    layout.symbol_body = tables_offset("Symbol::_body", missing);
    layout.loader_handle = tables_offset("ClassLoaderData::_class_loader", missing);
    layout.object_klass = TABLES_VALUE(uintptr_t, KNOWN_KLASS("Object"), missing);
    layout.mirror_class_klass = TABLES_VALUE(uintptr_t, KNOWN_KLASS("Class"), missing);
    layout.thread_klass = TABLES_VALUE(uintptr_t, KNOWN_KLASS("Thread"), missing);
    layout.string_klass = TABLES_VALUE(uintptr_t, KNOWN_KLASS("String"), missing);
}

static void read_helper(const char **missing)
{
    layout.helper.slow_path_bit = (int32_t)tables_constant("Klass::_lh_instance_slow_path_bit", missing);
    layout.helper.tag_shift = (int32_t)tables_constant("Klass::_lh_array_tag_shift", missing);
    layout.helper.object_array_tag = (int32_t)tables_constant("Klass::_lh_array_tag_obj_value", missing);
    layout.helper.header_shift = (int32_t)tables_constant("Klass::_lh_header_size_shift", missing);
    layout.helper.header_mask = (int32_t)tables_constant("Klass::_lh_header_size_mask", missing);
    layout.helper.element_shift = (int32_t)tables_constant("Klass::_lh_log2_element_size_shift", missing);
    layout.helper.element_mask = (int32_t)tables_constant("Klass::_lh_log2_element_size_mask", missing);
}

static size_t field_offset(JNIEnv *jni, const char *class_name, const char *field, const char **missing)
{
    size_t offset = *missing ? 0 : java_field_offset(jni, class_name, field);
    if (!offset && !*missing)
        *missing = class_name;
    return offset;
}

static void read_fields(JNIEnv *jni, const char **missing)
{
    layout.mirror_words = TABLES_VALUE(unsigned, "java_lang_Class::_oop_size_offset", missing);
    layout.mirror_klass = TABLES_VALUE(unsigned, "java_lang_Class::_klass_offset", missing);
    layout.mirror_reference_count =
        TABLES_VALUE(unsigned, "java_lang_Class::_static_oop_field_count_offset", missing);
    layout.loader_label = field_offset(jni, "java/lang/ClassLoader", "nameAndId", missing);
    layout.string_bytes = field_offset(jni, "java/lang/String", "value", missing);
    layout.string_coder = field_offset(jni, "java/lang/String", "coder", missing);
    if (tables_size("InstanceStackChunkKlass", NULL))
        layout.chunk_stack_words = field_offset(jni, "jdk/internal/vm/StackChunk", "size", missing);
}

const char *layout_open(JNIEnv *jni)
{
    const char *missing = NULL;
    read_references(&missing);
    read_header(&missing);
    read_klass(&missing);
    read_helper(&missing);
    read_fields(jni, &missing);
    return missing;
}
