/** quads.c, function for function. */
final class Quads implements Harness.Benchmark {
    private static final int CHILD_COUNT = 4;
    private static final int KEPT_DEPTH = 10;
    private static final int GARBAGE_DEPTH = 3;
    private static final int ROUND_COUNT = 20;
    private static final int GARBAGE_PAYLOAD_BYTES = 2720;
    private static final double ROUNDS_PER_HEAP = 7.5;
    private static final int QUAD_PAYLOAD_BYTES = 40;

    /** The children are fields, because an array would be a second object. */
    private static final class Quad {
        final long position;
        Quad first;
        Quad second;
        Quad third;
        Quad fourth;

        Quad(long position) {
            this.position = position;
        }
    }

    private static long treeNodeCount(int depth) {
        return depth == 0 ? 1 : 1 + CHILD_COUNT * treeNodeCount(depth - 1);
    }

    private static long childPosition(long position, int child) {
        return CHILD_COUNT * position + child + 1;
    }

    private static Quad buildSubtree(int depth, long position) {
        return depth == 0 ? new Quad(position) : buildTree(depth, position);
    }

    private static Quad buildTree(int depth, long position) {
        Quad quad = new Quad(position);
        quad.first = buildSubtree(depth - 1, childPosition(position, 0));
        quad.second = buildSubtree(depth - 1, childPosition(position, 1));
        quad.third = buildSubtree(depth - 1, childPosition(position, 2));
        quad.fourth = buildSubtree(depth - 1, childPosition(position, 3));
        return quad;
    }

    private static long buildAndDrop() {
        long checksum = 0;
        for (Quad quad = buildTree(GARBAGE_DEPTH, 0); quad != null; quad = quad.first)
            checksum += quad.position;
        return checksum;
    }

    private static long verifyTree(Quad quad, int depth, long position) {
        if (quad == null || quad.position != position)
            Harness.fail("the long-lived tree is damaged");
        long checksum = quad.position;
        if (depth > 0) {
            checksum += verifyTree(quad.first, depth - 1, childPosition(position, 0));
            checksum += verifyTree(quad.second, depth - 1, childPosition(position, 1));
            checksum += verifyTree(quad.third, depth - 1, childPosition(position, 2));
            checksum += verifyTree(quad.fourth, depth - 1, childPosition(position, 3));
        }
        return checksum;
    }

    private static long treesPerRound(long heapShareBytes) {
        return (long) (heapShareBytes / ROUNDS_PER_HEAP / GARBAGE_PAYLOAD_BYTES);
    }

    @Override
    public long expectedChecksum(long heapShareBytes) {
        long checksum = Harness.sumUpTo(treeNodeCount(KEPT_DEPTH) - 1);
        for (int depth = 0; depth < GARBAGE_DEPTH; depth++)
            checksum += ROUND_COUNT * treesPerRound(heapShareBytes) * treeNodeCount(depth);
        return checksum;
    }

    @Override
    public long work(long heapShareBytes) {
        Quad tree = buildTree(KEPT_DEPTH, 0);
        long treesPerRound = treesPerRound(heapShareBytes);
        long checksum = 0;
        for (int round = 0; round < ROUND_COUNT; round++)
            for (long garbage = 0; garbage < treesPerRound; garbage++)
                checksum += buildAndDrop();
        return checksum + verifyTree(tree, KEPT_DEPTH, 0);
    }

    @Override
    public long liveBytes() {
        return treeNodeCount(KEPT_DEPTH) * Harness.cellBytes(QUAD_PAYLOAD_BYTES);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Harness.run(new Quads(), arguments);
    }
}
