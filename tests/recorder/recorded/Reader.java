import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jdk.jfr.Timespan;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedObject;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/**
 * Reads many files with the JDK's parser, for the price of one JVM. Each line of input is "events PATH" or
 * "outline PATH", and is answered with one line of JSON. Times are in nanoseconds.
 */
public class Reader {
    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null;) {
            String[] request = line.split(" ", 2);
            try (RecordingFile file = new RecordingFile(Path.of(request[1]))) {
                System.out.println(json(request[0].equals("events") ? events(file) : outline(file)));
            } catch (IOException | RuntimeException | InternalError error) {
                System.out.println(json(Map.of("error", error.toString())));
            }
        }
    }

    static Object events(RecordingFile file) throws IOException {
        List<Object> events = new ArrayList<>();
        while (file.hasMoreEvents()) {
            RecordedEvent event = file.readEvent();
            Map<String, Object> fields = fields(event);
            Instant start = event.getStartTime();
            fields.put("event", event.getEventType().getName());
            fields.put("startTime", start.getEpochSecond() * 1_000_000_000 + start.getNano());
            events.add(fields);
        }
        return Map.of("events", events);
    }

    /** The cycles' IDs, how many events each type has, and how many references lead nowhere. */
    static Object outline(RecordingFile file) throws IOException {
        List<Object> cycles = new ArrayList<>();
        Map<String, Integer> counts = new LinkedHashMap<>();
        Map<String, RecordedEvent> newest = new LinkedHashMap<>();
        int dangling = 0;
        while (file.hasMoreEvents()) {
            RecordedEvent event = file.readEvent();
            String type = event.getEventType().getName();
            counts.merge(type, 1, Integer::sum);
            newest.put(type, event);
            if (type.equals("jdk.GarbageCollection"))
                cycles.add(event.getLong("gcId"));
            for (String field : List.of("eventThread", "thread", "stackTrace", "name", "cause", "when"))
                if (event.hasField(field) && event.getValue(field) == null)
                    dangling++;
        }
        // This is the code of "jfr print", which trips over faults that the parser lets pass.
        newest.values().forEach(RecordedEvent::toString);
        return Map.of("cycles", cycles, "counts", counts, "dangling", dangling);
    }

    static Map<String, Object> fields(RecordedObject object) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (ValueDescriptor field : object.getFields()) {
            String name = field.getName();
            boolean isSpan = field.getAnnotation(Timespan.class) != null;
            fields.put(name, isSpan ? nanoseconds(object, name) : plain(object.getValue(name)));
        }
        return fields;
    }

    static Long nanoseconds(RecordedObject object, String name) {
        Duration duration = object.getDuration(name);
        return duration.getSeconds() == Long.MIN_VALUE ? null : duration.toNanos();
    }

    static Object plain(Object value) {
        if (value instanceof RecordedThread thread)
            return Map.of("name", thread.getOSName(), "id", thread.getOSThreadId());
        if (value instanceof RecordedStackTrace trace)
            return trace.getFrames().stream().map(RecordedFrame::getMethod).map(Reader::name).toList();
        return value instanceof RecordedObject object ? fields(object) : value;
    }

    static String name(RecordedMethod method) {
        return method.getType().getName() + "." + method.getName();
    }

    static String json(Object value) {
        if (value instanceof Map<?, ?> map) {
            StringJoiner members = new StringJoiner(",", "{", "}");
            map.forEach((key, member) -> members.add(json(key) + ":" + json(member)));
            return members.toString();
        }
        if (value instanceof List<?> list) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            list.forEach(item -> items.add(json(item)));
            return items.toString();
        }
        return value instanceof String text ? quoted(text) : String.valueOf(value);
    }

    static String quoted(String text) {
        StringBuilder result = new StringBuilder("\"");
        for (char unit : text.toCharArray()) {
            if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\')
                result.append(String.format("\\u%04x", (int) unit));
            else
                result.append(unit);
        }
        return result.append('"').toString();
    }
}
