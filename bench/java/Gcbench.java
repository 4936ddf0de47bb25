/** gcbench.c, function for function. */
final class Gcbench implements Harness.Benchmark {
    private static final int KEPT_DEPTH = 16;
    private static final int KEPT_NUMBER_COUNT = 500000;
    private static final int MIN_DEPTH = 4;
    private static final int MAX_DEPTH = 16;
    private static final int DEPTH_STEP = 2;
    private static final int VOLUME_DEPTH = 18;
    private static final int NODE_PAYLOAD_BYTES = 32;

    private static final class Node {
        Node left;
        Node right;
        final long depth;
        final long position;

        Node(Node left, Node right, long depth, long position) {
            this.left = left;
            this.right = right;
            this.depth = depth;
            this.position = position;
        }
    }

    private static long treeNodeCount(int depth) {
        return (2L << depth) - 1;
    }

    private static long garbageTreeCount(int depth) {
        return 2 * treeNodeCount(VOLUME_DEPTH) / treeNodeCount(depth);
    }

    private static void populate(Node parent) {
        parent.left = new Node(null, null, parent.depth - 1, 2 * parent.position);
        parent.right = new Node(null, null, parent.depth - 1, 2 * parent.position + 1);
        if (parent.depth > 1) {
            populate(parent.left);
            populate(parent.right);
        }
    }

    private static Node buildTopDown(int depth) {
        Node root = new Node(null, null, depth, 1);
        populate(root);
        return root;
    }

    private static Node buildSubtree(int depth, long position) {
        return depth == 0 ? new Node(null, null, 0, position) : buildBranch(depth, position);
    }

    private static Node buildBranch(int depth, long position) {
        Node left = buildSubtree(depth - 1, 2 * position);
        Node right = buildSubtree(depth - 1, 2 * position + 1);
        return new Node(left, right, depth, position);
    }

    private static long buildAndDrop(boolean isTopDown, int depth) {
        long checksum = 0;
        Node node = isTopDown ? buildTopDown(depth) : buildSubtree(depth, 1);
        for (; node != null; node = node.left)
            checksum += node.position;
        return checksum;
    }

    private static long buildGarbage() {
        long checksum = 0;
        for (int depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += DEPTH_STEP) {
            long treeCount = garbageTreeCount(depth);
            for (long tree = 0; tree < treeCount; tree++)
                checksum += buildAndDrop(true, depth);
            for (long tree = 0; tree < treeCount; tree++)
                checksum += buildAndDrop(false, depth);
        }
        return checksum;
    }

    private static long verifyTree(Node node, int depth, long position) {
        if (node == null || node.depth != depth || node.position != position)
            Harness.fail("the long-lived tree is damaged");
        long checksum = node.position;
        if (depth > 0) {
            checksum += verifyTree(node.left, depth - 1, 2 * position);
            checksum += verifyTree(node.right, depth - 1, 2 * position + 1);
        }
        return checksum;
    }

    private static long verifyNumbers(double[] numbers) {
        long checksum = 0;
        for (int index = 0; index < KEPT_NUMBER_COUNT; index++) {
            if (numbers[index] != index)
                Harness.fail("the long-lived array is damaged");
            checksum += (long) numbers[index];
        }
        return checksum;
    }

    @Override
    public long expectedChecksum(long heapShareBytes) {
        long checksum = Harness.sumUpTo(treeNodeCount(KEPT_DEPTH)) + Harness.sumUpTo(KEPT_NUMBER_COUNT - 1);
        for (int depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += DEPTH_STEP)
            checksum += 2 * garbageTreeCount(depth) * treeNodeCount(depth);
        return checksum;
    }

    @Override
    public long work(long heapShareBytes) {
        Node tree = buildTopDown(KEPT_DEPTH);
        double[] numbers = new double[KEPT_NUMBER_COUNT];
        for (int index = 0; index < KEPT_NUMBER_COUNT; index++)
            numbers[index] = index;
        return buildGarbage() + verifyTree(tree, KEPT_DEPTH, 1) + verifyNumbers(numbers);
    }

    @Override
    public long liveBytes() {
        long nodeCount = treeNodeCount(KEPT_DEPTH) + treeNodeCount(MAX_DEPTH);
        return nodeCount * Harness.cellBytes(NODE_PAYLOAD_BYTES)
                + Harness.cellBytes(KEPT_NUMBER_COUNT * Double.BYTES);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Harness.run(new Gcbench(), arguments);
    }
}
