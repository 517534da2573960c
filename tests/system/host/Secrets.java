import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;

/**
 * Usage: Secrets WORD URL... Interns what it is given, and runs classes that it makes by putting WORD into the bytes of
 * another. They claim to come from each URL, and from where other classes do.
 */
public class Secrets extends ClassLoader {
    public static class Template implements Runnable {
        static int PLACEHOLDER() {
            return "PLACEHOLDER".hashCode();
        }

        public void run() {
            for (int i = 0; i < 20000; i++) PLACEHOLDER();
            Runnable print = () -> System.out.println("PLACEHOLDER");
            print.run();
        }
    }

    static String word;
    static int count;

    static byte[] withWord(boolean inName) throws Exception {
        byte[] template = Secrets.class.getResourceAsStream("Secrets$Template.class").readAllBytes();
        String text = new String(template, StandardCharsets.ISO_8859_1).replace("PLACEHOLDER", word);
        if (inName) text = text.replace("Secrets$Template", word + (10000 + count++));
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    static void use(Class<?> made) throws Exception {
        ((Runnable) made.getConstructor().newInstance()).run();
    }

    static void define(ClassLoader loader, boolean inName, ProtectionDomain domain) throws Exception {
        Method define = ClassLoader.class.getDeclaredMethod("defineClass", String.class, byte[].class, int.class,
                int.class, ProtectionDomain.class);
        define.setAccessible(true);
        byte[] bytes = withWord(inName);
        use((Class<?>) define.invoke(loader, null, bytes, 0, bytes.length, domain));
    }

    static void defineEverywhere(ProtectionDomain domain) throws Exception {
        ClassLoader own = new Secrets();
        define(own, false, domain);  // As if it were decrypted.
        define(own, true, domain);
        define(new Secrets(), true, domain);
        define(getSystemClassLoader(), true, domain);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(System.getenv("GIVEN").intern() + " " + System.getProperty("given").intern());
        word = arguments[0];
        defineEverywhere(null);
        defineEverywhere(Secrets.class.getProtectionDomain());
        defineEverywhere(java.sql.Date.class.getProtectionDomain());
        for (int i = 1; i < arguments.length; i++)
            defineEverywhere(new ProtectionDomain(new CodeSource(new URL(arguments[i]), (Certificate[]) null), null));
        use(MethodHandles.lookup().defineClass(withWord(true)));
        MethodHandles.lookup().defineHiddenClass(withWord(true), true);
    }
}
