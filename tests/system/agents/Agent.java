import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.jar.JarFile;

/** Rewrites a word in the classes that Subject loads, and says what it sees. Arguments: word,replacement[,step]. */
public class Agent {
    static Instrumentation instrumentation;

    public static void premain(String arguments, Instrumentation given) throws Exception {
        String[] words = arguments.split(",");
        String step = words.length > 2 ? words[2] : "";
        if (step.equals("fail")) throw new IllegalStateException("no");
        if (step.endsWith(".jar")) given.appendToBootstrapClassLoaderSearch(new JarFile(step));
        instrumentation = given;
        given.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old,
                                    ProtectionDomain domain, byte[] bytes) {
                if (name != null && !name.startsWith("Subject") && !List.of("Helper", "java/util/Scanner").contains(name))
                    return null;
                System.out.println(String.join(" ", words[0], String.valueOf(name), module.getName(),
                    loader == null ? "boot" : loader.getName(), String.valueOf(domain == null)));
                if ("Subject$Thrower".equals(name)) throw new IllegalStateException("ignored");
                if ("Subject$Broken".equals(name)) return new byte[] {1, 2, 3, 4, 5, 6, 7, 8};
                String text = new String(bytes, StandardCharsets.ISO_8859_1);
                text = text.replace(words[0], words[1]).replace("java.util.Scanner", "jAvA.uTiL.sCaNnEr");
                return text.getBytes(StandardCharsets.ISO_8859_1);
            }
        }, step.equals("late"));
    }
}
