#include "wire/jdk_tools.h"

#include <string.h>

#define ALL_MODULES "--add-modules=ALL-DEFAULT"

static const JdkTool tools[] = {
    {"java", "", false, ""},
    {"javac", "jdk.compiler/com.sun.tools.javac.Main", true, ALL_MODULES},
    {"jar", "jdk.jartool/sun.tools.jar.Main", false, ""},
    {"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main", false, ""},
    {"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main", true, ALL_MODULES},
    {"javap", "jdk.jdeps/com.sun.tools.javap.Main", true, ""},
    {"jcmd", "jdk.jcmd/sun.tools.jcmd.JCmd", false, ""},
    {"jconsole", "jdk.jconsole/sun.tools.jconsole.JConsole", false,
     ALL_MODULES " --add-opens=java.base/java.io=jdk.jconsole -Djconsole.showOutputViewer "
                 "-Djdk.attach.allowAttachSelf=true"},
    {"jdb", "jdk.jdi/com.sun.tools.example.debug.tty.TTY", false, ""},
    {"jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main", true, ""},
    {"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main", true, ""},
    {"jfr", "jdk.jfr/jdk.jfr.internal.tool.Main", false, ""},
    {"jhsdb", "jdk.hotspot.agent/sun.jvm.hotspot.SALauncher", false, ""},
    {"jimage", "jdk.jlink/jdk.tools.jimage.Main", false, ""},
    {"jinfo", "jdk.jcmd/sun.tools.jinfo.JInfo", false, ""},
    {"jlink", "jdk.jlink/jdk.tools.jlink.internal.Main", true, ALL_MODULES},
    {"jmap", "jdk.jcmd/sun.tools.jmap.JMap", false, ""},
    {"jmod", "jdk.jlink/jdk.tools.jmod.Main", true, ""},
    {"jpackage", "jdk.jpackage/jdk.jpackage.main.Main", false, ""},
    {"jps", "jdk.jcmd/sun.tools.jps.Jps", false, ""},
    {"jrunscript", "java.scripting/com.sun.tools.script.shell.Main", false, ALL_MODULES},
    {"jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", true, ""},
    {"jstack", "jdk.jcmd/sun.tools.jstack.JStack", false, ""},
    {"jstat", "jdk.jcmd/sun.tools.jstat.Jstat", false, ""},
    {"jstatd", "jdk.jstatd/sun.tools.jstatd.Jstatd", false, ""},
    {"keytool", "java.base/sun.security.tools.keytool.Main", false, ""},
    {"rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl", false, ""},
    {"serialver", "jdk.compiler/sun.tools.serialver.SerialVer", true, ""},
};

const JdkTool *jdk_tool_named(const char *name) {
    for (const JdkTool *tool = tools; tool < tools + COUNT_OF(tools); tool++) {
        if (strcmp(tool->name, name) == 0) return tool;
    }
    return NULL;
}
