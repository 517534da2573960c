import java.nio.charset.StandardCharsets;

/** Interns what it is given, and runs a class that it makes by putting its argument into the bytes of another. */
public class Secrets extends ClassLoader {
    public static class Template implements Runnable {
        public void run() {
            for (int i = 0; i < 20000; i++) "PLACEHOLDER".hashCode();
            System.out.println("PLACEHOLDER");
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(System.getenv("GIVEN").intern() + " " + System.getProperty("given").intern());
        byte[] template = Secrets.class.getResourceAsStream("Secrets$Template.class").readAllBytes();
        byte[] bytes = new String(template, StandardCharsets.ISO_8859_1).replace("PLACEHOLDER", arguments[0])
            .getBytes(StandardCharsets.ISO_8859_1);
        ((Runnable) new Secrets().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance()).run();
    }
}
