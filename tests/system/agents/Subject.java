import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import java.util.function.Supplier;

public class Subject {
    static class Thrower { static String word() { return "plain"; } }
    static class Broken { }
    public static class Nameless { @Override public String toString() { return "plain"; } }

    static class Definer extends ClassLoader {
        Definer() { super("definer", null); }
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static void main(String[] arguments) throws Exception {
        Instrumentation instrumentation = Agent.instrumentation;
        if (arguments.length > 0) instrumentation.retransformClasses(Subject.class);
        Supplier<String> lambda = () -> "plain";
        System.out.println(lambda.get() + " " + Thrower.word() + " " + new Scanner("").toString().substring(0, 17));
        try {
            new Broken();
        } catch (ClassFormatError e) {
            System.out.println(e.getClass());
        }
        byte[] nameless = Subject.class.getResourceAsStream("Subject$Nameless.class").readAllBytes();
        System.out.println(new Definer().define(nameless).getConstructor().newInstance());
        System.out.println(Class.forName("Helper").getClassLoader());

        List<Class<?>> all = Arrays.asList(instrumentation.getAllLoadedClasses());
        List<Class<?>> initiated = Arrays.asList(instrumentation.getInitiatedClasses(Subject.class.getClassLoader()));
        for (Class<?> type : List.of(Subject.class, Scanner.class, String[].class, int.class, lambda.getClass())) {
            System.out.println(all.contains(type) + " " + (!type.isHidden() && initiated.contains(type)) + " "
                + instrumentation.isModifiableClass(type));
        }
        System.out.println(instrumentation.getObjectSize(new long[100]) + " " + instrumentation.isRedefineClassesSupported());
    }
}
