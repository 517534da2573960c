// javac-flags: -parameters
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.*;
import java.util.*;

/** What a class says about itself and its members. */
public class ReflectionMembers {
    protected abstract static class Box<T extends Comparable<T>> implements Serializable, Cloneable {
        private transient volatile T content;
        public static final int LIMIT = 3;
        List<? super T>[] history;

        public Box() {}
        Box(T content, int... rest) throws IOException, IllegalStateException {}
        protected abstract <U> U map(final U seed, long count) throws IOException;
        static synchronized native void touch();
    }

    private interface Shape {}
    class Inner {}
    enum Size { SMALL, LARGE { } }
    record Point<T>(int x, List<T> labels) {}

    static final Object IN_INITIALIZER = new Object() {};

    static void printSorted(Object[] members) {
        List<String> lines = new ArrayList<>();
        for (Object member : members)
            lines.add(member instanceof Executable e ? e.toGenericString() : member.toString());
        Collections.sort(lines);
        for (String line : lines) System.out.println("  " + line);
    }

    static void describe(Class<?> c) {
        System.out.println(c.getName() + " '" + c.getSimpleName() + "' " + c.getCanonicalName() + " " + c.getModifiers());
        System.out.println("  " + c.isInterface() + " " + c.isArray() + " " + c.isPrimitive() + " " + c.isRecord()
                + " " + c.isEnum() + " " + c.isHidden() + " " + c.isMemberClass() + " " + c.isLocalClass());
        System.out.println("  " + c.getGenericSuperclass() + " " + Arrays.toString(c.getInterfaces()));
        System.out.println("  " + c.getDeclaringClass() + " " + c.getEnclosingClass() + " " + c.getEnclosingMethod());
        System.out.println("  " + Arrays.toString(c.getSigners()) + " " + Arrays.toString(c.getRecordComponents()));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> c : List.of(Box.class, Shape.class, Inner.class, Size.class, Size.LARGE.getClass(), Point.class,
                Local.class, IN_INITIALIZER.getClass(), Shape[][].class, int[].class, void.class, Object.class))
            describe(c);

        for (Field field : Box.class.getDeclaredFields()) System.out.println(field.toGenericString());
        printSorted(Box.class.getDeclaredMethods());
        printSorted(Box.class.getDeclaredConstructors());
        printSorted(Box.class.getConstructors());
        printSorted(Box.class.getFields());
        printSorted(ReflectionMembers.class.getDeclaredClasses());
        System.out.println(int[].class.getDeclaredFields().length + int.class.getDeclaredMethods().length);
        System.out.println(Arrays.toString(Box.class.getDeclaredMethod("map", Object.class, long.class).getParameters()));
        System.out.println(Inner.class.getDeclaredConstructors()[0].getParameters()[0].isImplicit());

        System.out.println(Point.class.getRecordComponents()[1].getGenericSignature() == "Ljava/util/List<TT;>;");
        for (RecordComponent component : Point.class.getRecordComponents())
            System.out.println(component.getGenericType() + " " + component.getAccessor().invoke(new Point<>(4, List.of("a"))));
        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        try {
            x.setInt(new Point<>(1, null), 2);
        } catch (IllegalAccessException e) {
            System.out.println(e.getMessage());
        }

        System.out.println(Box.class.getDeclaredField("content").getName() == "content");
        System.out.println(Object[].class.isAssignableFrom(String[][].class) + " " + long.class.isAssignableFrom(int.class)
                + " " + Serializable.class.isInstance(new int[0]) + " " + Object.class.isInstance(null));
        System.out.println(Box[].class.getProtectionDomain() == Box.class.getProtectionDomain());
        Runnable lambda = () -> {};
        System.out.println(lambda.getClass().getDeclaredFields().length + " " + lambda.getClass().getDeclaredMethods().length
                + " " + lambda.getClass().isHidden() + " " + lambda.getClass().isSynthetic());
    }
}
