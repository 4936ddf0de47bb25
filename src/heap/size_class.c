#include "heap/size_class.h"

#include <string.h>

/* Every granule up to 256 bytes and every second one up to 512. Beyond that, sizes are the largest
 * that fit a whole number of times into their span, at most a third apart. */
const struct size_class size_classes[SIZE_CLASS_MIXED + 1] = {
    {16, 1},    {32, 1},    {48, 1},    {64, 1},    {80, 1},
    {96, 1},    {112, 1},   {128, 1},   {144, 1},   {160, 1},
    {176, 1},   {192, 1},   {208, 1},   {224, 1},   {240, 1},
    {256, 1},   {272, 1},   {304, 1},   {336, 1},   {384, 1},
    {416, 1},   {464, 1},   {512, 1},   {560, 1},   {640, 1},
    {736, 1},   {816, 1},   {896, 1},   {1024, 1},  {1088, 1},
    {1248, 1},  {1488, 1},  {1808, 1},  {2048, 1},  {2336, 1},
    {2720, 1},  {3264, 1},  {4096, 1},  {4672, 2},  {5456, 1},
    {6544, 2},  {8192, 1},  {9360, 4},  {10912, 2}, {13104, 4},
    {16384, 1}, {20480, 5}, {24576, 3}, {0, 0},     {sizeof(uintptr_t), MIXED_SPAN_BLOCKS},
};

uint8_t size_class_by_granules[LARGEST_SMALL_BYTES / GRANULE_BYTES + 1];

void size_classes_init(void)
{
    size_t first = 0;
    for (int size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++) {
        size_t end = size_classes[size_class].cell_bytes / GRANULE_BYTES + 1;
        memset(size_class_by_granules + first, size_class, end - first);
        first = end;
    }
}

size_t size_class_aligned_request(size_t bytes, size_t alignment)
{
    for (unsigned i = 0; i < SIZE_CLASS_COUNT; i++)
        if (size_classes[i].cell_bytes >= bytes && size_classes[i].cell_bytes % alignment == 0)
            return size_classes[i].cell_bytes;
    return max_size(bytes, LARGEST_SMALL_BYTES + 1);
}
