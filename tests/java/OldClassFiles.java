import java.io.*;
import java.lang.reflect.InvocationTargetException;

/** Class files from before stack maps, which the JDK's libverify checks. */
public class OldClassFiles {
    public static class Subject {
        protected int total = 40;

        public static Object run() throws IOException, CloneNotSupportedException {
            Subject subject = new Subject();
            Number number = subject.total > 0 ? Integer.valueOf(0x5a) : new java.math.BigInteger("1");
            try {
                subject.clone();
            } catch (CloneNotSupportedException e) {
                subject.total += 0x1234;
            }
            return Integer.valueOf(subject.total + number.intValue());
        }
    }

    static void run(byte[] bytes) throws Exception {
        Class<?> subject = new ClassLoader() {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define();
        try {
            System.out.println(subject.getMethod("run").invoke(null));
        } catch (LinkageError | InvocationTargetException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = OldClassFiles.class.getResourceAsStream("OldClassFiles$Subject.class").readAllBytes();
        final int majorVersion = 7, sipush = 0x11, iadd = 0x60, fadd = 0x62;
        for (int version : new int[] {46, 49}) {
            bytes[majorVersion] = (byte) version;
            run(bytes);
        }
        for (int i = 3; i < bytes.length; i++)
            if (bytes[i - 3] == sipush && bytes[i - 2] == 0x12 && bytes[i - 1] == 0x34 && bytes[i] == iadd) bytes[i] = fadd;
        run(bytes);
    }
}
