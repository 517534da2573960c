// javac-flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// stress-gc: 5000
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.*;
import jdk.internal.org.objectweb.asm.*;

/** Calls one method in seeded random hierarchies that javac would refuse: any access, abstract, final, in two packages. */
public class RandomDispatch {
    static final int[] ACCESS = {ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED, 0, 0, 0, ACC_PRIVATE};
    static final int INTERFACES = 3, CLASSES = 5;

    static class Hierarchy extends ClassLoader {
        final Random random;
        final List<Class<?>> types = new ArrayList<>();

        // With interfaces, all methods are public: `java` 17 can crash on a default method beside one that is not.
        final boolean withInterfaces;

        Hierarchy(long seed) {
            random = new Random(seed * 7919);
            withInterfaces = seed % 2 == 0;
        }

        ClassWriter start(String name, int access, String parent, int interfacesSoFar) {
            List<String> interfaces = new ArrayList<>();
            for (int i = 0; i < interfacesSoFar; i++) if (random.nextInt(3) == 0) interfaces.add("p/I" + i);
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V11, ACC_PUBLIC | access, name, null, parent, interfaces.toArray(new String[0]));
            return writer;
        }

        static void declare(ClassWriter writer, int access, String name) {
            MethodVisitor code = writer.visitMethod(access, "m", "()Ljava/lang/String;", null, null);
            if ((access & ACC_ABSTRACT) != 0) return;
            code.visitLdcInsn(name);
            code.visitInsn(ARETURN);
            code.visitMaxs(0, 0);
        }

        static void caller(ClassWriter writer, String method, String self, int opcode, String owner) {
            MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, method, "(Ljava/lang/Object;)Ljava/lang/String;", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitTypeInsn(CHECKCAST, self);
            code.visitMethodInsn(opcode, owner, "m", "()Ljava/lang/String;", opcode == INVOKEINTERFACE);
            code.visitInsn(ARETURN);
            code.visitMaxs(0, 0);
        }

        void add(ClassWriter writer) {
            byte[] bytes = writer.toByteArray();
            types.add(defineClass(null, bytes, 0, bytes.length));
        }

        void addInterface(int index) {
            String name = "p/I" + index;
            ClassWriter writer = start(name, ACC_INTERFACE | ACC_ABSTRACT, "java/lang/Object", index);
            if (random.nextInt(4) > 0) declare(writer, ACC_PUBLIC | (random.nextInt(3) == 0 ? ACC_ABSTRACT : 0), name);
            caller(writer, "call", name, INVOKEINTERFACE, name);
            add(writer);
        }

        String addClass(int index, String parent) {
            String name = (random.nextBoolean() ? "p/C" : "q/C") + index;
            ClassWriter writer = start(name, ACC_SUPER, parent, withInterfaces ? INTERFACES : 0);
            int access = withInterfaces ? ACC_PUBLIC : ACCESS[random.nextInt(ACCESS.length)];
            if (access != ACC_PRIVATE && random.nextInt(6) == 0) access |= random.nextInt(3) == 0 ? ACC_FINAL : ACC_ABSTRACT;
            if (random.nextInt(4) < (withInterfaces ? 1 : 3)) declare(writer, access, name);
            MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            code.visitInsn(RETURN);
            code.visitMaxs(0, 0);
            caller(writer, "call", name, INVOKEVIRTUAL, name);
            caller(writer, "callSuper", name, INVOKESPECIAL, parent);
            add(writer);
            return name;
        }
    }

    static String outcome(Class<?> type, String method, Object receiver) throws ReflectiveOperationException {
        try {
            return (String) type.getMethod(method, Object.class).invoke(null, receiver);
        } catch (InvocationTargetException e) {
            // Which of its subclasses `java` throws depends on how it happens to have laid out its tables.
            if (e.getCause() instanceof IncompatibleClassChangeError) return "error";
            throw e;
        }
    }

    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 40;
        for (int seed = 0; seed < count; seed++) {
            Hierarchy hierarchy = new Hierarchy(seed);
            for (int i = 0; i < INTERFACES; i++) hierarchy.addInterface(i);
            try {
                String parent = "java/lang/Object";
                for (int i = 0; i < CLASSES; i++) parent = hierarchy.addClass(i, parent);
            } catch (IncompatibleClassChangeError e) {
                System.out.println(e);
            }
            for (Class<?> receiverType : hierarchy.types.subList(INTERFACES, hierarchy.types.size())) {
                Object receiver = receiverType.getConstructor().newInstance();
                StringBuilder line = new StringBuilder().append(seed).append(' ').append(receiverType.getName());
                for (Class<?> type : hierarchy.types)
                    if (type.isInstance(receiver)) line.append(' ').append(outcome(type, "call", receiver));
                System.out.println(line.append(" super ").append(outcome(receiverType, "callSuper", receiver)));
            }
        }
    }
}
