import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/** Usage: Heap OBJECTS CLASSES. Holds so many objects, and collects for each line of input. */
public class Heap {
    /** Each class is a copy of this one under another number. An instance makes more of its kind. */
    public static class Node000000 implements UnaryOperator<Object> {
        Object other;

        @Override
        public Object apply(Object other) {
            Node000000 node = new Node000000();
            node.other = other;
            return node;
        }
    }

    static class Copier extends ClassLoader {
        final String template;

        Copier() throws Exception {
            try (var file = Heap.class.getResourceAsStream("Heap$Node000000.class")) {
                template = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            }
        }

        @SuppressWarnings("unchecked")
        UnaryOperator<Object> copy(int number) throws Exception {
            String renamed = template.replace("Node000000", String.format("Node%06d", number + 1));
            byte[] file = renamed.getBytes(StandardCharsets.ISO_8859_1);
            return (UnaryOperator<Object>) defineClass(null, file, 0, file.length).getConstructor().newInstance();
        }
    }

    static final int ROW = 1000;
    static Object[][] rows;

    /** Classes are mixed at random. Each object refers to one of the first row, so marking stays shallow. */
    static void fill(int objects, int classes) throws Exception {
        Copier copier = new Copier();
        var makers = new ArrayList<UnaryOperator<Object>>();
        for (int i = 0; i < classes; i++)
            makers.add(copier.copy(i));
        SplittableRandom random = new SplittableRandom(1);
        rows = new Object[(objects + ROW - 1) / ROW][];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = new Object[ROW];
            for (int j = 0; j < ROW; j++)
                rows[i][j] = makers.get(random.nextInt(classes)).apply(rows[0][random.nextInt(ROW)]);
        }
    }

    public static void main(String[] arguments) throws Exception {
        fill(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        while (input.readLine() != null) {
            System.gc();
            System.out.println("ready");
        }
    }
}
