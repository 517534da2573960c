import java.lang.reflect.Method;
import java.nio.file.*;

/** Reads the JDK's image and calls a method often by reflection, then prints the accessor and the mapped files. */
public class Footprint {
    public static String caller() { return new Throwable().getStackTrace()[1].getClassName(); }

    public static void main(String[] args) throws Exception {
        Object.class.getResourceAsStream("Object.class").readAllBytes();
        Method caller = Footprint.class.getMethod("caller");
        String accessor = "";
        for (int i = 0; i < 100; i++) accessor = (String) caller.invoke(null);
        System.out.println(accessor.substring(accessor.lastIndexOf('.') + 1));
        for (String line : Files.readAllLines(Path.of("/proc/self/maps")))
            System.out.println(line.substring(line.lastIndexOf('/') + 1));
    }
}
