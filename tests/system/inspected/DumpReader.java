import java.io.File;
import java.util.List;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Reads a dump of Patient with VisualVM's library. */
public class DumpReader {
    static String holderOf(Instance object) {
        for (; object != null; object = object.getNearestGCRootPointer())
            if (object.isGCRoot()) return "rooted";
        return "lost";
    }

    public static void main(String[] arguments) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(arguments[0]));
        JavaClass patient = heap.getJavaClassByName("Patient");
        System.out.println("orders " + heap.getJavaClassByName("Patient$Order").getInstancesCount());
        Instance list = (Instance) patient.getValueOfStaticField("orders");
        List<Instance> orders = ((ObjectArrayInstance) list.getValueOfField("elementData")).getValues();
        Instance order = orders.get(77);
        Instance customer = (Instance) order.getValueOfField("customer");
        System.out.println("order " + order.getValueOfField("id") + " " + order.getValueOfField("paid") + " "
            + ((PrimitiveArrayInstance) customer.getValueOfField("value")).getLength() + " " + holderOf(order));
        System.out.println("prices " + ((PrimitiveArrayInstance) patient.getValueOfStaticField("prices")).getValues());
        System.out.println("retained " + list.getRetainedSize());
        for (GCRoot root : heap.getGCRoots()) {
            if (!(root instanceof ThreadObjectGCRoot thread)) continue;
            for (StackTraceElement frame : thread.getStackTrace())
                if (frame.getMethodName().equals("main")) System.out.println("main " + frame.getFileName());
        }
    }
}
