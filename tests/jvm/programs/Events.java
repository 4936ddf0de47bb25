import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jdk.jfr.Timespan;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedObject;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/**
 * Reads many recordings with the JDK's parser. Each line of input is a pattern for the names of events, a tab and a
 * path. The answer is a line of JSON for each event, and then "end" or "error" and the reason.
 * Times are in nanoseconds, a class is [name, loader], and a stack is a list of [class, method, line].
 */
public class Events {
    static final StringBuilder json = new StringBuilder();
    static final Map<ValueDescriptor, Boolean> isSpan = new HashMap<>();

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintWriter output = new PrintWriter(System.out);
        for (String line; (line = input.readLine()) != null; output.flush()) {
            String[] request = line.split("\t", 2);
            try (RecordingFile file = new RecordingFile(Path.of(request[1]))) {
                print(file, Pattern.compile(request[0]), output);
                output.println("end");
            } catch (IOException | RuntimeException | InternalError error) {
                output.println("error " + error.toString().replace('\n', ' '));
            }
            isSpan.clear();
        }
    }

    static void print(RecordingFile file, Pattern wanted, PrintWriter output) throws IOException {
        Map<String, Boolean> isWanted = new HashMap<>();
        while (file.hasMoreEvents()) {
            RecordedEvent event = file.readEvent();
            if (!isWanted.computeIfAbsent(event.getEventType().getName(), wanted.asMatchPredicate()::test))
                continue;
            json.setLength(0);
            addObject(event);
            output.println(json);
        }
    }

    static void addObject(RecordedObject object) {
        json.append('{');
        if (object instanceof RecordedEvent)
            json.append("\"event\":\"").append(((RecordedEvent) object).getEventType().getName()).append("\",");
        for (ValueDescriptor field : object.getFields()) {
            json.append('"').append(field.getName()).append("\":");
            add(valueOf(object, field));
            json.append(',');
        }
        close('}');
    }

    static Object valueOf(RecordedObject object, ValueDescriptor field) {
        if (object instanceof RecordedEvent && field.getName().equals("startTime")) {
            Instant start = ((RecordedEvent) object).getStartTime();
            return start.getEpochSecond() * 1_000_000_000 + start.getNano();
        }
        if (!isSpan.computeIfAbsent(field, unknown -> unknown.getAnnotation(Timespan.class) != null))
            return object.getValue(field.getName());
        Duration duration = object.getDuration(field.getName());
        return Math.abs(duration.getSeconds() / 2) > Integer.MAX_VALUE ? null : (Object) duration.toNanos();
    }

    static void add(Object value) {
        if (value instanceof RecordedClass) {
            RecordedClass type = (RecordedClass) value;
            addList(type.getString("name"), type.getClassLoader() == null ? null : type.getClassLoader().getName());
        } else if (value instanceof RecordedStackTrace) {
            List<RecordedFrame> frames = ((RecordedStackTrace) value).getFrames();
            addList(frames.toArray());
        } else if (value instanceof RecordedFrame) {
            RecordedFrame frame = (RecordedFrame) value;
            addList(frame.getMethod().getType().getString("name"), frame.getMethod().getName(), frame.getLineNumber());
        } else if (value instanceof RecordedObject) {
            addObject((RecordedObject) value);
        } else if (value instanceof Object[]) {
            addList((Object[]) value);
        } else if (value instanceof String || value instanceof Character) {
            addText(value.toString());
        } else {
            json.append(value);
        }
    }

    static void addList(Object... items) {
        json.append('[');
        for (Object item : items) {
            add(item);
            json.append(',');
        }
        close(']');
    }

    static void close(char bracket) {
        if (json.charAt(json.length() - 1) == ',')
            json.setLength(json.length() - 1);
        json.append(bracket);
    }

    static void addText(String text) {
        json.append('"');
        for (char unit : text.toCharArray()) {
            if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\')
                json.append(String.format("\\u%04x", (int) unit));
            else
                json.append(unit);
        }
        json.append('"');
    }
}
