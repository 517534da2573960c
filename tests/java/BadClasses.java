import java.util.*;
import java.util.function.Consumer;

// Malformed and unverifiable classes, built in memory: each gets the error, and the first line, that java gives it.
// stress-gc: 500
public class BadClasses {
    // A class "Bad" with one method. Its parts are hexadecimal, so that a case can spoil any of them.
    static class Sample {
        static final String[] TEXTS = {"Bad", "java/lang/Object", "Code", "StackMapTable", "<init>", "()V", "clone",
            "()Ljava/lang/Object;", "java/lang/String", "SourceFile"};

        // After the texts: 0b Bad, 0c Object, 0d String, 0f Object.<init>, 11 Object.clone; 12 and 13 are the method's.
        String header = "cafebabe 0000 003d";
        String constants = "070001 070002 070009 0c00050006 0a000c000e 0c00070008 0a000c0010";
        String outline = "0021 000b 000c 0000", fields = "0000", attributes = "0000";
        String access = "0009", name = "run", descriptor = "()V", code = "b1", handlers = "0000", frames;
        int maxStack = 2, maxLocals = 2;

        static byte[] bytes(String hex) { return HexFormat.of().parseHex(hex.replace(" ", "")); }
        static String u2(int value) { return HexFormat.of().toHexDigits((short) value); }
        static String sized(String hex) { return "0000" + u2(bytes(hex).length) + hex; }
        static String text(String s) { return "01" + u2(s.length()) + HexFormat.of().formatHex(s.getBytes()); }

        byte[] build() {
            StringBuilder file = new StringBuilder(header).append("0014");
            for (String text : TEXTS) file.append(text(text));
            file.append(constants).append(text(name)).append(text(descriptor)).append(outline).append(fields);
            String map = frames == null ? "0000" : "0001 0004" + sized(frames);
            String body = u2(maxStack) + u2(maxLocals) + sized(code) + handlers + map;
            return bytes(file + "0001" + access + "0012 0013 0001 0003" + sized(body) + attributes);
        }
    }

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass("Bad", bytes, 0, bytes.length); }
    }

    static void check(Consumer<Sample> spoil) {
        Sample sample = new Sample();
        spoil.accept(sample);
        try {
            Definer loader = new Definer();
            Class.forName(loader.define(sample.build()).getName(), true, loader);
            System.out.println("accepted");
        } catch (LinkageError | ClassNotFoundException e) {
            System.out.println(e.toString().split("\n")[0]);
        }
    }

    static void method(String descriptor, String code, String frames) {
        check(s -> {
            s.descriptor = descriptor;
            s.code = code;
            s.frames = frames;
        });
    }

    static void constructor(String code) {
        check(s -> {
            s.access = "0001";
            s.name = "<init>";
            s.code = code;
        });
    }

    static void handler(String code, String handlers, String frames) {
        check(s -> {
            s.code = code;
            s.handlers = "0001" + handlers;
            s.frames = frames;
        });
    }

    static void malformed() {
        check(s -> {});
        for (String version : List.of("0000 002c", "0000 003e", "0001 003d", "ffff 003d", "ffff 003c", "0003 002d"))
            check(s -> s.header = "cafebabe" + version);
        check(s -> s.header = "cafed00d 0000 003d");
        for (String first : List.of("020001", "07000c", "070099", "130001", "010001ff", "070006", "070008"))
            check(s -> s.constants = first + s.constants.substring(6));
        for (String outline : List.of("0431 000b 000c 0000", "8000 000b 000c 0000", "0021 0001 000c 0000",
                "0021 000b 0000 0000", "0601 000b 000d 0000", "0021 000b 000c 0001 0001"))
            check(s -> s.outline = outline);
        for (String field : List.of("0003 0007 0006 0000", "0001 0007 0006 0000", "0001 0002 0006 0000",
                "0001 000b 0006 0000"))
            check(s -> s.fields = "0001" + field);
        for (String access : List.of("000b", "0401", "0109")) check(s -> s.access = access);
        for (String name : List.of("a.b", "", "<run>", "<init>", "<clinit>")) check(s -> s.name = name);
        for (String descriptor : List.of("(V)V", "()", "(L;)V", "(JJ)V", "(" + "J".repeat(128) + ")V"))
            check(s -> s.descriptor = descriptor);
        for (String attributes : List.of("", "0000 00", "0001 000a 00000002 000b", "0001 000a 00000001 00",
                "0001 000b 00000000", "0002 000a 00000002 0001 000a 00000002 0001"))
            check(s -> s.attributes = attributes);
        check(s -> s.code = "");
        handler("00 b1", "0001 0001 0000 0000", null);
        handler("00 b1", "0000 0001 0002 0000", null);
        handler("00 b1", "0000 0001 0001 0001", null);
    }

    static void unverifiable() {
        for (String code : List.of("00", "ff", "10", "c4 00 0000 b1", "57 b1", "03 03 03 b1", "03 0b 60 b1", "09 57 b1",
                "09 5f b1", "1a b1", "03 3e b1", "09 3f 03 3c 1e b1", "03 ac", "03 bf", "a7 0003 b1", "b1 b1",
                "a8 0003 b1", "12 01 b1", "14 000d b1", "13 0100 b1", "03 bc 03 b1", "03 bc 0a 03 33 b1", "12 0d be b1",
                "03 c5 000d 01 b1", "bb 000c c0 000c b1", "bb 000d b7 000f b1", "01 b7 000f b1", "01 b6 000f b1",
                "01 b9 0011 0100 b1", "b2 000f b1", "bb 000c 59 b7 000f b6 0011 b1", "03 bc 0a b6 0011 b1",
                "03 aa 0000 00000000 00000001 00000000"))
            method("()V", code, null);
        method("()I", "b1", null);
        method("(Ljava/lang/Object;)Ljava/lang/String;", "2a b0", null);
        method("(Ljava/lang/Object;)Ljava/lang/Runnable;", "2a b0", null);
        method("([I)Ljava/lang/Runnable;", "2a b0", null);
        method("([[I)[Ljava/lang/Cloneable;", "2a b0", null);
        method("([I)[Ljava/lang/Object;", "2a b0", null);
        method("(LAbsent;)Ljava/lang/Number;", "2a b0", null);
        for (String frames : List.of("0001 03", "0001 02", "0001 43 01", "0001 fc 0003 01", "0001 fa 0003",
                "0001 80 0003", "0001 43 09", "0001 43 07 0001", "0001 43 08 0000", "0001 03 00", "0002 03",
                "0001 fe 0003 01 01 01"))
            method("()V", "a7 0003 b1", frames);
        method("()V", "03 00 b1", "0001 02");
        constructor("b1");
        constructor("2a b7 000f b1");
        constructor("2a b6 0011 b1");
        handler("00 b1 bf", "0000 0001 0002 0000", null);
        handler("00 b1 b1", "0000 0001 0002 0000", "0001 42 07 000c");
        handler("00 b1 b1", "0000 0001 0002 000d", "0001 42 07 000c");
        handler("00 b1 b1", "0000 0001 0002 0000", "0001 02");
        handler("10 00 b1", "0001 0002 0002 0000", null);
        check(s -> {  // Version 50 falls back on type inference, which needs no frames.
            s.header = "cafebabe 0000 0032";
            s.code = "a7 0003 b1";
        });
    }

    public static void main(String[] args) {
        malformed();
        unverifiable();
    }
}
