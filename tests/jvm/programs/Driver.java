import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Lets a test drive the class that the argument names. Each line of input is the name of a static method and its
 * arguments, which are strings or ints. It is answered with "=> " and the result, since the JVM also prints.
 */
public class Driver {
    public static void main(String[] arguments) throws Exception {
        serve(Class.forName(arguments[0]));
    }

    static void serve(Class<?> program) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream output = new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
        output.print("=> ready\n");
        for (String line; (line = input.readLine()) != null;) {
            Object result = call(program, line.split(" "));
            output.print("=> ".concat(result == null ? "" : result.toString()).concat("\n"));
        }
    }

    static Object call(Class<?> program, String[] words) throws Exception {
        for (Method method : program.getDeclaredMethods()) {
            if (!method.getName().equals(words[0]) || method.getParameterCount() != words.length - 1)
                continue;
            Object[] values = new Object[words.length - 1];
            for (int i = 0; i < values.length; i++)
                values[i] = method.getParameterTypes()[i] == int.class ? Integer.valueOf(words[i + 1]) : words[i + 1];
            method.setAccessible(true);
            return method.invoke(null, values);
        }
        throw new NoSuchMethodException(Arrays.toString(words));
    }
}
