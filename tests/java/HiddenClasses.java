// stress-gc: 1000
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.*;
import java.util.function.Supplier;

/** Hidden classes, nests and sealed classes, as reflection and access control see them. */
public class HiddenClasses {
    private static String secret() { return "secret"; }

    sealed interface Shape permits Round, Square {}
    record Round() implements Shape {}
    record Square() implements Shape {}

    public static class Template implements Supplier<String> {
        static int instances;
        public Template() { instances++; }
        public String get() { return secret() + " " + instances; }
    }

    static String names(Class<?>[] classes) { return classes == null ? "none" : new TreeSet<>(Arrays.stream(classes).map(Class::getName).toList()).toString(); }

    static String masked(Object text) { return text.toString().replaceAll("0x[0-9a-f]{16}", "ADDRESS"); }

    static void describe(Class<?> hidden) throws ReflectiveOperationException {
        System.out.println(masked(hidden.getName() + " " + hidden.arrayType().getName() + " " + hidden.descriptorString()));
        System.out.println(masked(hidden.isHidden() + " in the nest of " + hidden.getNestHost().getName() + " with " + hidden.getNestMembers().length));
        try {
            System.out.println(((Supplier<?>) hidden.getConstructor().newInstance()).get());
        } catch (IllegalAccessError e) {
            System.out.println("refused");
        }
        for (String name : List.of(hidden.getName(), hidden.getName().replace('/', '+'))) {
            try {
                System.out.println(Class.forName(name));
            } catch (ClassNotFoundException e) {
                System.out.println("not found by name");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = HiddenClasses.class.getResourceAsStream("HiddenClasses$Template.class")) { bytes = in.readAllBytes(); }
        Lookup lookup = MethodHandles.lookup();
        describe(lookup.defineHiddenClass(bytes, true).lookupClass());
        describe(lookup.defineHiddenClass(bytes, false, Lookup.ClassOption.NESTMATE).lookupClass());
        Lookup withData = lookup.defineHiddenClassWithClassData(bytes, "data", true, Lookup.ClassOption.NESTMATE);
        describe(withData.lookupClass());
        System.out.println(MethodHandles.classData(withData, "_", String.class) + " " + Template.instances);

        System.out.println(names(Round.class.getNestMembers()) + " " + int[].class.getNestHost() + " " + Round.class.isNestmateOf(Shape.class));
        System.out.println(names(Shape.class.getPermittedSubclasses()) + " " + names(Round.class.getPermittedSubclasses()));
    }
}
