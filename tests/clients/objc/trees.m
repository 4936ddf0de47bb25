/* The runtime derives each class's descriptor from its fields, so only the references among them are followed. */
#include <gc/gc.h>
#include <objc/Object.h>
#include <objc/runtime.h>
#include <stdio.h>

@interface Node : Object {
    long weight;
    Node *left;
    double padding[3];
    Node *right;
}
+ (Node *)withDepth:(int)depth;
- (long)sum;
@end

@implementation Node
+ (Node *)withDepth:(int)depth
{
    static long made;
    Node *node = class_createInstance(self, 0);
    node->weight = made++ % 1000;
    if (depth) {
        node->left = [self withDepth:depth - 1];
        node->right = [self withDepth:depth - 1];
    }
    return node;
}

- (long)sum
{
    return weight + (left ? [left sum] + 2 * [right sum] : 0);
}
@end

int main(void)
{
    Node *kept[8] = {0};
    GC_INIT();
    for (int i = 0; i < 200; i++) {
        if (kept[i % 8])
            printf("%ld\n", [kept[i % 8] sum]);
        kept[i % 8] = [Node withDepth:13];
    }
    return 0;
}
