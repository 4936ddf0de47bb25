import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A loader that makes up classes, with any name and size. */
class Definer extends ClassLoader {
    static final int PUBLIC = 1, UTF8 = 1, CLASS = 7, METHOD = 10, NAME_AND_TYPE = 12;
    /** aload_0, invokespecial #8, return */
    static final byte[] CONSTRUCTOR = {0x2a, (byte) 0xb7, 0, 8, (byte) 0xb1};

    Definer(String name) {
        super(name, null);
    }

    Class<?> define(String name, int longFields) {
        byte[] file = classFile(name, longFields);
        return defineClass(null, file, 0, file.length);
    }

    static Object[] instances(Class<?> type, int count) throws ReflectiveOperationException {
        Object[] instances = new Object[count];
        var constructor = type.getConstructor();
        for (int i = 0; i < count; i++)
            instances[i] = constructor.newInstance();
        return instances;
    }

    static byte[] classFile(String name, int longFields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream file = new DataOutputStream(bytes)) {
            file.writeInt(0xcafebabe);
            shorts(file, 0, 55, 11 + longFields);
            for (String text : new String[] {name, "java/lang/Object", "<init>", "()V", "Code"})
                text(file, text); // #1 to #5
            constant(file, CLASS, 1);
            constant(file, CLASS, 2);
            constant(file, METHOD, 7, 9);
            constant(file, NAME_AND_TYPE, 3, 4);
            text(file, "J"); // #10
            for (int i = 0; i < longFields; i++)
                text(file, "field".concat(Integer.toString(i)));

            shorts(file, PUBLIC, 6, 7, 0, longFields);
            for (int i = 0; i < longFields; i++)
                shorts(file, PUBLIC, 11 + i, 10, 0);
            shorts(file, 1, PUBLIC, 3, 4, 1, 5);
            file.writeInt(12 + CONSTRUCTOR.length);
            shorts(file, 1, 1, 0, CONSTRUCTOR.length);
            file.write(CONSTRUCTOR);
            shorts(file, 0, 0, 0);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return bytes.toByteArray();
    }

    static void text(DataOutputStream file, String text) throws IOException {
        file.writeByte(UTF8);
        file.writeUTF(text);
    }

    static void constant(DataOutputStream file, int tag, int... indexes) throws IOException {
        file.writeByte(tag);
        shorts(file, indexes);
    }

    static void shorts(DataOutputStream file, int... values) throws IOException {
        for (int value : values)
            file.writeShort(value);
    }
}
