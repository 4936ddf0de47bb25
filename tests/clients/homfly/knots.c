/* Prints the HOMFLY polynomials of torus knots. */
#include <stdio.h>
#include <stdlib.h>

/* From libhomfly, whose header only those who run this have. */
char *homfly_str(char *link);

/* Follows the one string of a closed braid. Strands and turns must have no common factor. */
static void describe_knot(FILE *text, int strands, int turns)
{
    int crossings = (strands - 1) * turns;
    int position = 0;
    fprintf(text, "1 %d", 2 * crossings);
    for (int step = 0; step < strands * crossings; step++) {
        int crossing = step % crossings;
        int left = crossing % (strands - 1);
        if (position == left || position == left + 1) {
            int direction = position == left ? 1 : -1;
            fprintf(text, " %d %d", crossing, direction);
            position += direction;
        }
    }
    for (int crossing = 0; crossing < crossings; crossing++)
        fprintf(text, " %d 1", crossing);
}

int main(void)
{
    for (int strands = 2; strands <= 6; strands++)
        for (int turns = strands + 1; turns < 20; turns += strands) {
            char *link;
            size_t bytes;
            FILE *text = open_memstream(&link, &bytes);
            if (!text)
                return 1;
            describe_knot(text, strands, turns);
            fclose(text);
            puts(homfly_str(link));
            free(link);
        }
    return 0;
}
