import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** Usage: Leak FILE. Records itself while it keeps arrays. */
public class Leak {
    static final List<long[]> kept = new ArrayList<>();

    static void remember() {
        for (int count = 0; count < 2000; count++) {
            kept.add(new long[250]);
        }
    }

    public static void main(String[] arguments) throws Exception {
        try (Recording recording = new Recording(Configuration.getConfiguration("default"))) {
            recording.enable("jdk.ObjectCountAfterGC");
            recording.start();
            for (int round = 0; round < 10; round++) {
                remember();
                System.gc();
            }
            recording.dump(Path.of(arguments[0]));
        }
    }
}
