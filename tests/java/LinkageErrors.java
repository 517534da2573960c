// javac-flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// stress-gc: 1000
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.*;

/** The errors, and their messages, of classes that do not fit together. */
public class LinkageErrors {
    static final String OBJECT = "java/lang/Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    /** Defines the classes that it has been given, before asking its parent. */
    static class Loader extends ClassLoader {
        final Map<String, ClassWriter> classes = new HashMap<>();

        Loader(String name, ClassLoader parent) { super(name, parent); }

        ClassWriter add(int access, String name, String parent, String... interfaces) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V16 + 1, access, name, null, parent, interfaces);
            classes.put(name.replace('/', '.'), writer);
            if ((access & ACC_INTERFACE) == 0) {
                method(writer, ACC_PUBLIC, "<init>", "()V", code -> {
                    code.visitVarInsn(ALOAD, 0);
                    code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
                });
            }
            return writer;
        }

        Class<?> define(String name) {
            byte[] bytes = classes.get(name).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return findLoadedClass(name) == null && classes.containsKey(name) ? define(name) : super.loadClass(name, resolve);
        }

        void run(Consumer<MethodVisitor> body) throws Exception {
            method(add(ACC_PUBLIC, "q/User", OBJECT), ACC_PUBLIC | ACC_STATIC, "run", "()V", body);
            runAgain();
        }

        void runAgain() throws Exception { loadClass("q.User").getMethod("run").invoke(null); }
    }

    static void method(ClassWriter writer, int access, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, name, descriptor, null, null);
        if ((access & ACC_ABSTRACT) != 0) return;
        body.accept(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    static void method(ClassWriter writer, int access) { method(writer, access, "m", "()V", code -> {}); }

    static Consumer<MethodVisitor> callOnNew(String type, int opcode, String owner) {
        return code -> {
            code.visitTypeInsn(NEW, type);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, type, "<init>", "()V", false);
            code.visitMethodInsn(opcode, owner, "m", "()V", opcode == INVOKEINTERFACE);
        };
    }

    static Consumer<MethodVisitor> mention(String type) { return code -> code.visitLdcInsn(Type.getObjectType(type)); }

    interface Case { void run(Loader loader) throws Exception; }

    static void check(String name, Case action) {
        try {
            action.run(new Loader("one", null));
            System.out.println(name + ": fine");
        } catch (Throwable thrown) {
            Throwable error = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            System.out.println((name + ": " + error + ", from " + error.getCause()).replaceAll("@(0x)?[0-9a-f]+", "@id"));
        }
    }

    static void checkSupertype(String name, int access, boolean asInterface) {
        check(name, l -> {
            l.add(access, "p/A", OBJECT);
            if (asInterface) l.add(0, "q/B", OBJECT, "p/A"); else l.add(0, "q/B", "p/A");
            l.define("q.B");
        });
    }

    static void definitions() {
        checkSupertype("final superclass", ACC_PUBLIC | ACC_FINAL, false);
        checkSupertype("interface as superclass", INTERFACE, false);
        checkSupertype("class as interface", ACC_PUBLIC, true);
        checkSupertype("inaccessible superclass", ACC_ABSTRACT, false);
        checkSupertype("inaccessible interface", ACC_INTERFACE | ACC_ABSTRACT, true);
        check("concealed superclass", l -> { l.add(0, "B", "sun/nio/cs/HKSCS"); l.define("B"); });
        check("reflection's superclass", l -> { l.add(0, "B", "jdk/internal/reflect/MagicAccessorImpl"); l.define("B"); });
        check("missing superclass", l -> { l.add(0, "B", "Gone"); l.define("B"); });
        check("circle", l -> { l.add(0, "A", "B"); l.add(0, "B", "A"); l.define("A"); });
        check("twice", l -> { l.add(0, "A", OBJECT); l.define("A"); l.define("A"); });
        check("wrong name", l -> { l.classes.put("B", l.add(0, "A", OBJECT)); l.define("B"); });
        check("sealed class", l -> { l.add(0, "A", OBJECT).visitPermittedSubclassExperimental("C"); l.add(0, "B", "A"); l.define("B"); });
        check("sealed interface", l -> { l.add(INTERFACE, "A", OBJECT).visitPermittedSubclassExperimental("C"); l.add(0, "B", OBJECT, "A"); l.define("B"); });
        check("permitted", l -> { l.add(0, "A", OBJECT).visitPermittedSubclassExperimental("B"); l.add(0, "B", "A"); l.define("B"); });
        check("final method", l -> { method(l.add(0, "A", OBJECT), ACC_FINAL); method(l.add(0, "B", "A"), 0); l.define("B"); });
    }

    static void references() {
        check("missing class", l -> l.run(mention("[Lp/Gone;")));
        check("found too late", l -> {
            try { l.run(mention("p/Late")); } catch (InvocationTargetException e) { l.add(ACC_PUBLIC, "p/Late", OBJECT); }
            l.runAgain();
        });
        check("inaccessible class", l -> { l.add(0, "p/A", OBJECT); l.run(mention("[[Lp/A;")); });
        check("concealed class", l -> l.run(mention("jdk/internal/misc/VM")));
        check("missing field", l -> l.run(code -> code.visitFieldInsn(GETSTATIC, OBJECT, "f", "I")));
        check("injected field", l -> l.run(code -> { code.visitInsn(ACONST_NULL); code.visitFieldInsn(GETFIELD, "java/lang/Class", "vmclass", "I"); }));
        check("missing method", l -> l.run(code -> code.visitMethodInsn(INVOKESTATIC, OBJECT, "m", "()[[J", false)));
        check("not an interface", l -> l.run(callOnNew(OBJECT, INVOKEINTERFACE, OBJECT)));
        check("not a class", l -> l.run(callOnNew(OBJECT, INVOKEVIRTUAL, "java/lang/Runnable")));
        check("static, not a class", l -> l.run(code -> code.visitMethodInsn(INVOKESTATIC, "java/util/Set", "of", "()Ljava/util/Set;", false)));
        check("static, not an interface", l -> l.run(code -> code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", true)));
        for (int access : new int[] {ACC_PRIVATE, ACC_PROTECTED, 0}) {
            check("field with access " + access, l -> {
                l.add(ACC_PUBLIC, "p/A", OBJECT).visitField(access | ACC_STATIC, "f", "I", null, null);
                l.run(code -> code.visitFieldInsn(GETSTATIC, "p/A", "f", "I"));
            });
            check("method with access " + access, l -> { method(l.add(ACC_PUBLIC, "p/A", OBJECT), access); l.run(callOnNew("p/A", INVOKEVIRTUAL, "p/A")); });
        }
    }

    static void selections() {
        check("abstract in a class", l -> {
            method(l.add(ACC_ABSTRACT, "q/A", OBJECT), ACC_ABSTRACT);
            l.add(0, "q/B", "q/A");
            l.run(callOnNew("q/B", INVOKEVIRTUAL, "q/A"));
        });
        check("abstract in an interface", l -> {
            method(l.add(INTERFACE, "q/I", OBJECT), ACC_PUBLIC | ACC_ABSTRACT);
            l.add(0, "q/B", OBJECT, "q/I");
            l.run(callOnNew("q/B", INVOKEINTERFACE, "q/I"));
        });
        check("implementation not public", l -> {
            method(l.add(INTERFACE, "q/I", OBJECT), ACC_PUBLIC | ACC_ABSTRACT);
            method(l.add(0, "q/B", OBJECT, "q/I"), 0);
            l.run(callOnNew("q/B", INVOKEINTERFACE, "q/I"));
        });
        check("two defaults", l -> {
            method(l.add(INTERFACE, "q/I", OBJECT), ACC_PUBLIC);
            method(l.add(INTERFACE, "q/J", OBJECT), ACC_PUBLIC);
            l.add(0, "q/B", OBJECT, "q/I", "q/J");
            l.run(callOnNew("q/B", INVOKEVIRTUAL, "q/B"));
        });
    }

    /** Gives `parent` the types p/A and p/I, which mention p/T, and returns a child with a p/T of its own. */
    static Loader rival(Loader parent, boolean bothLoaded) throws Exception {
        ClassWriter writer = parent.add(ACC_PUBLIC, "p/A", OBJECT);
        writer.visitField(ACC_PUBLIC | ACC_STATIC, "f", "Lp/T;", null, null);
        method(writer, ACC_PUBLIC, "take", "(Lp/T;)V", code -> {});
        method(parent.add(INTERFACE, "p/I", OBJECT), ACC_PUBLIC | ACC_ABSTRACT, "take", "(Lp/T;)V", null);
        Loader child = new Loader("two", parent);
        for (Loader loader : List.of(parent, child)) {
            loader.add(ACC_PUBLIC, "p/T", OBJECT);
            if (bothLoaded) loader.define("p.T");
        }
        return child;
    }

    static void constraints() {
        Consumer<MethodVisitor> read = code -> code.visitFieldInsn(GETSTATIC, "p/A", "f", "Lp/T;");
        check("constraint on a field", l -> rival(l, true).run(read));
        check("constraint on a method", l -> rival(l, true).run(code -> {
            code.visitInsn(ACONST_NULL);
            code.visitInsn(ACONST_NULL);
            code.visitMethodInsn(INVOKEVIRTUAL, "p/A", "take", "(Lp/T;)V", false);
        }));
        check("constraint broken later", l -> { Loader child = rival(l, false); child.run(read); l.define("p.T"); child.define("p.T"); });
        check("constraint on an override", l -> {
            Loader child = rival(l, true);
            method(child.add(0, "B", "p/A"), ACC_PUBLIC, "take", "(Lp/T;)V", code -> {});
            Class.forName("B", true, child);
        });
        check("constraint on an implementation", l -> {
            Loader child = rival(l, true);
            method(child.add(0, "B", OBJECT, "p/I"), ACC_PUBLIC, "take", "(Lp/T;)V", code -> {});
            Class.forName("B", true, child);
        });
    }

    public static void main(String[] args) {
        definitions();
        references();
        selections();
        constraints();
    }
}
