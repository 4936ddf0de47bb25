#include "compiler.h"
#include "heap.h"
#include "machine.h"
#include "primitives.h"
#include "reader.h"
#include "stack.h"
#include "symbols.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

/* The build makes these from prelude.scm. */
extern const unsigned char prelude[];
extern const size_t prelude_bytes;

struct source {
    ARRAY_MEMBERS(unsigned char);
};

static void read_file(const char *path, struct source *source)
{
    FILE *file = fopen(path, "r");
    while (file && !feof(file) && !ferror(file)) {
        ARRAY_RESERVE(source, source->count + BUFSIZ);
        source->count += fread(source->items + source->count, 1, BUFSIZ, file);
    }
    if (!file || ferror(file))
        fail("cannot read %s: %s", path, strerror(errno));
    fclose(file);
}

static void run(const char *name, const unsigned char *source, size_t bytes)
{
    location.file = name;
    struct reader reader = {.next = source, .end = source + bytes, .line = 1};
    if (bytes >= 3 && memcmp(source, "\xEF\xBB\xBF", 3) == 0)
        reader.next += 3; /* a byte order mark */
    for (value form = read_form(&reader); form; form = read_form(&reader))
        execute(compile_top_level(form, source == prelude));
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: scheme FILE\n", stderr);
        return 2;
    }
    static struct source program;
    read_file(argv[1], &program);
    /* For the classes and cases of characters beyond ASCII. */
    setlocale(LC_CTYPE, "C.UTF-8");

    heap_start();
    constants_start();
    stack_start();
    symbols_start();
    compiler_start();
    primitives_start();

    run("prelude.scm", prelude, prelude_bytes);
    run(argv[1], program.items, program.count);
    finish(EXIT_SUCCESS);
}
