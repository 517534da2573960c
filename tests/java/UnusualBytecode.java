// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// javac-flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// carafe-flags: -Xbatch
// stress-gc: 200
import java.util.*;
import java.util.function.*;
import jdk.internal.org.objectweb.asm.*;

/** Valid code that javac never emits: subroutines, irreducible loops, odd handlers, and unchecked narrow values. */
public class UnusualBytecode {
    /** Each is a name and the body of `static int run(int)`. Its class has the members that `define` gives it. */
    static final String CASES = """
        subroutine that leaves a local alone, which is an int for one caller and an object for the other
            iload 0; int 1; iand; ifeq object
            int 123456789; istore 1; jsr sub; iload 1; iload 0; iadd; ireturn
            object: iload 0; box; astore 1; jsr sub; aload 1; unbox; iload 0; iadd; ireturn
            sub: astore 2; iload 0; int 1000; iadd; box; unbox; istore 0; ret 2

        subroutine that gives a local another type
            iload 0; box; astore 1; jsr sub; lload 1; l2i; ireturn
            sub: astore 3; aload 1; unbox; i2l; dup2; lmul; lstore 1; ret 3

        nested subroutines, where the inner one may return for the outer
            jsr outer; iinc 0 100; jsr outer; iload 0; ireturn
            outer: astore 1; again: jsr inner; iinc 0 7; goto again
            inner: astore 2; iinc 0 1; iload 0; int 5; irem; ifeq both; ret 2
            both: ret 1

        subroutine left by a jump
            int 0; istore 1
            again: iinc 1 1; jsr sub; iload 1; ireturn
            sub: astore 2; iload 1; iload 0; int 7; iand; if_icmplt again; ret 2

        subroutine that never returns
            iload 0; int 2; irem; ifeq even; jsr sub
            even: iinc 0 9; jsr sub
            sub: pop; iload 0; ireturn

        finally as old compilers wrote it
            try a b any
            a: int 100; iload 0; int 9; irem; idiv; istore 1; b: jsr sub; iload 1; iload 0; iadd; ireturn
            any: astore 3; jsr sub; aload 3; athrow
            sub: astore 2; iload 0; int 18; irem; ifne back; int -1; ireturn
            back: iinc 0 3; ret 2

        handlers in and around a subroutine
            try a b inside; try sub end outside
            jsr sub; jsr sub; iload 0; ireturn
            sub: astore 1; a: int 50; iload 0; int 6; irem; idiv; pop; b: iinc 0 1; back: ret 1
            inside: pop; int 50; iload 0; int 12; irem; idiv; istore 0; goto back
            end: outside: pop; int -7; ireturn

        long loop in a subroutine, with an object that only the caller knows of
            iload 0; int 5000; iadd; box; astore 3; jsr sub; aload 3; unbox; istore 3; jsr sub; iload 0; iload 3; iadd; ireturn
            sub: astore 1; int 0; istore 2
            loop: iload 0; iload 2; ixor; box; unbox; int 3; imul; istore 0; iinc 2 1; iload 2; int 40; if_icmplt loop; ret 1

        subroutine called from a loop, with operands under its return address
            int 1; int 0; istore 1
            loop: iload 0; jsr sub; iinc 1 1; iload 1; int 20; if_icmplt loop; ireturn
            sub: dup_x2; pop; iadd; int 3; imul; swap; dup; pop; astore 2; ret 2

        wide locals
            iload 0; istore 299; jsr sub; iinc 299 -30000; jsr sub; iload 299; ireturn
            sub: astore 300; iinc 299 1000; ret 300

        loop with two entries
            int 0; istore 1; iload 0; istore 2; iload 0; int 1; iand; ifeq b
            a: iload 2; int 3; imul; istore 2; iinc 1 1
            b: iload 2; iload 1; iadd; istore 2; iload 1; int 50; if_icmplt a; iload 2; ireturn

        counted loop over an array, entered in the middle with any index
            int 8; newarray 10; astore 1; int 0; istore 2; iload 0; int 3; iand; ifne head
            iload 0; int 11; irem; int 1; isub; istore 2; goto body
            head: iload 2; aload 1; arraylength; if_icmpge done
            body: aload 1; iload 2; iload 0; iastore; iinc 2 1; goto head
            done: aload 1; int 4; iaload; ireturn

        loop at the first instruction
            top: iinc 0 -3; iload 0; ifgt top; iload 0; ireturn

        loop with an object and a long on the stack
            iload 0; box; iload 0; i2l; int 0; istore 1
            loop: int 7; i2l; lmul; iload 1; int 999; iadd; box; pop; iinc 1 1; iload 1; int 60; if_icmplt loop
            l2i; swap; unbox; iadd; ireturn

        loop that only an exception closes, through a handler that covers itself
            try h end h
            int 0; istore 1; aconst_null
            h: pop; iinc 1 1; int 9; iload 1; iload 0; int 3; iand; int 1; iadd; idiv; idiv; end: iload 1; iadd; ireturn

        handler that is also jumped to, before the code that it covers
            try a end h
            goto a
            h: instanceof java/lang/ArithmeticException; iload 0; iadd; ireturn
            a: int 7; iload 0; int 3; irem; idiv; int 7; if_icmpeq end; aconst_null; goto h
            end: iload 0; int 2; irem; ifne out; aconst_null; athrow; out: int 5; ireturn

        object that waits in a local for one of two constructors
            new java/lang/StringBuilder; astore 1; iload 0; int 5000; iadd; box; pop; iload 0; int 7; irem; ifeq plain
            aload 1; ldc four; invokespecial java/lang/StringBuilder <init> (Ljava/lang/String%)V; goto made
            plain: aload 1; invokespecial java/lang/StringBuilder <init> ()V
            made: new java/lang/Object; aload 1; invokevirtual java/lang/StringBuilder length ()I; ireturn

        every way to shuffle the stack
            iload 0; i2l; iload 0; box; dup_x2; unbox; i2l; lmul; dconst_1; dup2_x2; d2l; lsub; l2i; dup_x2; pop; d2i; isub
            swap; unbox; iload 0; dup2_x1; isub; dup2_x2; imul; isub; ixor; i2l; dup2_x2; l2i; iadd; isub; dup_x2; pop; pop2
            iload 0; i2l; dup2_x1; l2i; iadd; dup_x2; pop; l2i; dup_x1; isub; imul; ireturn

        locals that overlap
            iload 0; i2l; lstore 1; iload 0; box; astore 2; iload 0; int 5; irem; ifeq other
            iload 0; i2d; dstore 0; aload 2; unbox; dload 0; d2i; iadd; ireturn
            other: aload 2; iload 0; i2l; lstore 2; unbox; lload 2; l2i; imul; ireturn

        comparisons as values
            iload 0; int 3; irem; i2f; dup; fdiv; fstore 1; fload 1; fconst_1; fcmpl; int 3; imul; fload 1; fconst_2; fcmpg
            iadd; int 3; imul; iload 0; i2l; int 9; i2l; lcmp; dup; int -1; if_icmpeq less; ineg; less: iadd; ireturn

        branches that go nowhere, and dead code
            iload 0; ifeq next; next: iload 0; switch only; only: iload 0; int 3; irem; switch same same same
            dead: iinc 0 1; goto dead
            same: iload 0; dup; dup; ireturn

        results that are too wide for their type
            iload 0; invokestatic Case asZ (I)Z; iload 0; invokestatic Case asB (I)B; iadd; int 31; imul
            iload 0; invokestatic Case asC (I)C; iadd; int 31; imul; iload 0; invokestatic Case asS (I)S; iadd; ireturn

        arguments that are too wide for their type
            iload 0; invokestatic Case fromB (B)I; i2b; iload 0; invokestatic Case fromZ (Z)I; int 255; iand; iadd; ireturn

        stores that are too wide for their field
            iload 0; putstatic Case Z Z; getstatic Case Z Z; iload 0; putstatic Case B B; getstatic Case B B; iadd; int 31; imul
            iload 0; putstatic Case C C; getstatic Case C C; iadd; iload 0; putstatic Case S S; getstatic Case S S; ixor; ireturn

        one store for arrays of booleans and of bytes
            int 1; newarray 4; dup; int 0; iload 0; bastore; int 0; baload; int 1000; imul
            int 1; newarray 8; dup; int 0; iload 0; bastore; int 0; baload; iadd; ireturn

        final static that is written again
            getstatic Case constant I; iload 0; putstatic Case constant I; getstatic Case constant I; isub; ireturn

        any object passes for an interface
            iload 0; int 50; if_icmpgt wrong; ldc text; goto call; wrong: iload 0; box
            call: dup; instanceof java/lang/CharSequence; putstatic Case Z Z
            invokeinterface java/lang/CharSequence length ()I; ireturn

        monitors released in the order they were taken
            ldc a; dup; astore 1; monitorenter; int 1; newarray 10; dup; astore 2; monitorenter; aload 1; monitorexit
            aload 1; holds; int 2; imul; aload 2; holds; iadd; aload 2; monitorexit; ireturn

        monitor taken in a loop and released in another
            int 1; newarray 10; astore 1; iload 0; int 7; iand; dup; istore 2; istore 3
            take: aload 1; monitorenter; iinc 2 -1; iload 2; ifge take
            give: aload 1; monitorexit; iinc 3 -1; iload 3; ifge give; aload 1; holds; ireturn

        monitor released but not always taken
            int 1; newarray 10; astore 1; iload 0; int 50; if_icmpgt skip; aload 1; monitorenter
            skip: aload 1; monitorexit; iload 0; ireturn
        """;

    /** Turns the text of a method into calls of ASM. `%` stands for the semicolon of a descriptor. */
    static class Assembler {
        final Map<String, Label> labels = new HashMap<>();
        final MethodVisitor code;

        Assembler(ClassWriter writer, int access, String name, String descriptor, String text) throws Exception {
            code = writer.visitMethod(access, name, descriptor, null, null);
            emitAll(text);
            code.visitMaxs(16, text.contains("300") ? 301 : 12);
        }

        Label label(String name) { return labels.computeIfAbsent(name, unused -> new Label()); }

        void emitAll(String text) throws Exception {
            for (StringTokenizer parts = new StringTokenizer(text.replace(":", ":;"), ";\n"); parts.hasMoreTokens();) {
                String part = parts.nextToken().strip();
                if (part.endsWith(":")) code.visitLabel(label(part.substring(0, part.length() - 1)));
                else if (!part.isEmpty()) emit(part.replace('%', ';').split(" "));
            }
        }

        void emit(String[] words) throws Exception {
            switch (words[0]) {
                case "int" -> code.visitLdcInsn(Integer.valueOf(words[1]));
                case "ldc" -> code.visitLdcInsn(words[1]);
                case "box" -> emitAll("invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer%");
                case "unbox" -> emitAll("invokevirtual java/lang/Integer intValue ()I");
                case "holds" -> emitAll("invokestatic java/lang/Thread holdsLock (Ljava/lang/Object%)Z");
                case "iinc" -> code.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
                case "try" -> code.visitTryCatchBlock(label(words[1]), label(words[2]), label(words[3]), null);
                case "switch" -> { // The default, and then the cases from 0.
                    Label[] cases = Arrays.stream(words).skip(2).map(this::label).toArray(Label[]::new);
                    if (cases.length == 0) code.visitLookupSwitchInsn(label(words[1]), new int[0], cases);
                    else code.visitTableSwitchInsn(0, cases.length - 1, label(words[1]), cases);
                }
                default -> emit(Opcodes.class.getField(words[0].toUpperCase(Locale.ROOT)).getInt(null), words);
            }
        }

        void emit(int opcode, String[] words) {
            if (words.length == 1) code.visitInsn(opcode);
            else if (words[0].startsWith("invoke"))
                code.visitMethodInsn(opcode, words[1], words[2], words[3], opcode == Opcodes.INVOKEINTERFACE);
            else if (words.length == 4) code.visitFieldInsn(opcode, words[1], words[2], words[3]);
            else if (opcode == Opcodes.NEWARRAY) code.visitIntInsn(opcode, Integer.parseInt(words[1]));
            else if (opcode == Opcodes.NEW || opcode == Opcodes.INSTANCEOF) code.visitTypeInsn(opcode, words[1]);
            else if (Character.isDigit(words[1].charAt(0))) code.visitVarInsn(opcode, Integer.parseInt(words[1]));
            else code.visitJumpInsn(opcode, label(words[1]));
        }
    }

    static IntToLongFunction define(String body) throws Exception {
        final int open = Opcodes.ACC_PUBLIC, shared = Opcodes.ACC_STATIC;
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V1_4, open, "Case", null, "java/lang/Object", new String[] {"java/util/function/IntToLongFunction"});
        writer.visitField(shared | Opcodes.ACC_FINAL, "constant", "I", null, null);
        for (String type : List.of("Z", "B", "C", "S")) {
            writer.visitField(shared, type, type, null, null);
            new Assembler(writer, shared, "as" + type, "(I)" + type, "iload 0; ireturn");
            new Assembler(writer, shared, "from" + type, "(" + type + ")I", "iload 0; ireturn");
        }
        new Assembler(writer, open, "<init>", "()V", "aload 0; invokespecial java/lang/Object <init> ()V; return");
        new Assembler(writer, open, "applyAsLong", "(I)J", "iload 1; invokestatic Case run (I)I; i2l; lreturn");
        new Assembler(writer, shared, "run", "(I)I", body);
        byte[] bytes = writer.toByteArray();
        return (IntToLongFunction) new ClassLoader() {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define().getConstructor().newInstance();
    }

    /** One input until it is compiled, and then many. */
    static void run(String name, String body) throws Exception {
        IntToLongFunction function = define(body);
        Set<String> thrown = new TreeSet<>();
        long sum = 0;
        for (int round = 0; round < 200; round++) {
            try {
                sum = sum * 31 + function.applyAsLong(round < 40 ? 1 : round < 160 ? round - 40 : round * 0x1234567);
            } catch (RuntimeException | IncompatibleClassChangeError e) {
                sum += round;
                thrown.add(e.getClass().getSimpleName());
            }
        }
        System.out.println(name + ": " + sum + " " + thrown);
    }

    static final String[] STEPS = {
        "iload 1; iadd", "int 31; imul", "dup; istore 1", "iload 1; iload 2; istore 1; istore 2", "iinc 2 5",
        "lload 3; l2i; ixor", "dup; i2l; lload 3; lsub; lstore 3", "dup; box; astore 5", "aload 5; unbox; isub",
        "aload 6; iload 2; int 7; iand; iaload; iadd", "dup; aload 6; swap; iload 1; int 7; iand; swap; iastore",
    };

    /** The same variables hold something else for each caller. */
    static final String[] CALLS = {
        "jsr sub", "dup; istore 10; jsr sub; iload 10; iadd", "dup; box; astore 10; jsr sub; aload 10; unbox; ixor",
        "dup; i2l; lstore 10; jsr sub; lload 10; l2i; isub", "dup; box; astore 11; jsr sub; aload 11; unbox; iadd",
    };

    static String steps(Random random) {
        StringBuilder text = new StringBuilder();
        for (int n = random.nextInt(4); n > 0; n--) text.append(STEPS[random.nextInt(STEPS.length)] + ";");
        return text + (random.nextInt(6) == 0 ? "iload 2; int 31; iand; idiv;" : "");
    }

    static String subroutines(Random random) {
        return "sub: astore 8; again:" + steps(random) + (random.nextBoolean() ? "jsr inner;" : "")
                + (random.nextBoolean() ? "iinc 7 -1; iload 7; int 3; iand; ifne again;" : "")
                + "ret 8; inner: astore 9;" + steps(random) + "ret 9;";
    }

    /** Blocks that jump to one another at random until the fuel in local 7 runs out. */
    static String tangle(Random random) {
        int blocks = 3 + random.nextInt(8);
        boolean keepsOperand = random.nextBoolean(), hasSubroutines = random.nextBoolean();
        String park = keepsOperand ? "" : "istore 0;", fetch = keepsOperand ? "" : "iload 0;";
        Supplier<String> anyBlock = () -> " b" + random.nextInt(blocks);
        StringBuilder text = new StringBuilder("try b0 caught caught; iload 0; dup; dup; istore 1; istore 2; i2l; lstore 3;"
                + "iload 0; box; astore 5; int 8; newarray 10; astore 6; int 40; istore 7; iload 0;" + park);
        for (int block = 0; block < blocks; block++) {
            text.append("b" + block + ":" + fetch + steps(random));
            if (hasSubroutines && random.nextBoolean()) text.append(CALLS[random.nextInt(CALLS.length)] + ";");
            text.append(park + "iinc 7 -1; iload 7; ifle out; iload " + (1 + random.nextInt(2)) + "; iload 7; iadd; int 3; iand;");
            text.append((random.nextInt(3) == 0 ? "switch" + anyBlock.get() + anyBlock.get() : "ifeq") + anyBlock.get() + ";");
        }
        text.append("out:" + fetch + "iload 1; iadd; iload 2; ixor; lload 3; l2i; iadd; aload 5; unbox; iadd; ireturn;");
        if (hasSubroutines) text.append(subroutines(random));
        return text + "caught: pop; iinc 2 1; iinc 7 -1; iload 7;" + park + "iload 7; ifle out; goto" + anyBlock.get();
    }

    /** An argument asks for more tangles. */
    public static void main(String[] args) throws Exception {
        for (String text : CASES.split("\n\n")) {
            String[] nameAndBody = text.split("\n", 2);
            run(nameAndBody[0], nameAndBody[1]);
        }
        int tangles = args.length > 0 ? Integer.parseInt(args[0]) : 40;
        Random random = new Random(1);
        for (int n = 0; n < tangles; n++) run("tangle " + n, tangle(random));
    }
}
