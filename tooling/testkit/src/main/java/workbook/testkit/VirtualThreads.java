package workbook.testkit;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/**
 * Makes virtual threads visible to the watchdog and to Lincheck. The JDK has no public API for either, so this uses the
 * agent that Mockito and Lincheck also attach, which needs no JVM option. Thread-safe.
 */
public final class VirtualThreads {
    /** The JDK starts this thread before the first virtual thread, and never stops it. */
    static final String UNBLOCKER_NAME = "VirtualThread-unblocker";

    private static final String CONTAINER_PACKAGE = "jdk.internal.vm";

    private VirtualThreads() {}

    /** Returns the live virtual threads. The agent is attached only if the JVM has ever created one. */
    public static List<Thread> getLiveThreads() {
        if (TestThreads.getPlatformThreads().stream()
                .noneMatch(thread -> thread.getName().equals(UNBLOCKER_NAME))) {
            return List.of();
        }
        exportContainerPackage();
        try {
            Object root = Class.forName(CONTAINER_PACKAGE + ".ThreadContainers")
                    .getMethod("root")
                    .invoke(null);
            return streamThreads(root).filter(Thread::isVirtual).toList();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot list virtual threads on JDK " + Runtime.version(), e);
        }
    }

    /**
     * Runs {@code work} while every request for a virtual thread creates a platform thread. Lincheck does not
     * instrument virtual threads, so they would run outside its scheduler.
     */
    public static void runWithPlatformThreads(Runnable work) {
        Instrumentation instrumentation = ByteBuddyAgent.install();
        ClassFileTransformer transformer = new PlatformThreadTransformer();
        instrumentation.addTransformer(transformer, true);
        try {
            retransformThreadBuilders(instrumentation);
        } finally {
            // The transformed class stays until the next retransformation.
            instrumentation.removeTransformer(transformer);
        }
        try {
            work.run();
        } finally {
            retransformThreadBuilders(instrumentation);
        }
    }

    private static void exportContainerPackage() {
        Module javaBase = Thread.class.getModule();
        Module testkit = VirtualThreads.class.getModule();
        if (!javaBase.isExported(CONTAINER_PACKAGE, testkit)) {
            Map<String, Set<Module>> exports = Map.of(CONTAINER_PACKAGE, Set.of(testkit));
            ByteBuddyAgent.install().redefineModule(javaBase, Set.of(), exports, Map.of(), Set.of(), Map.of());
        }
    }

    /** Returns the threads of {@code container} and of its descendants. Each executor has its own container. */
    private static Stream<Thread> streamThreads(Object container) {
        return Stream.concat(
                invokeStreamMethod(container, "threads").map(Thread.class::cast),
                invokeStreamMethod(container, "children").flatMap(VirtualThreads::streamThreads));
    }

    private static Stream<?> invokeStreamMethod(Object container, String methodName) {
        try {
            return (Stream<?>) Class.forName(CONTAINER_PACKAGE + ".ThreadContainer")
                    .getMethod(methodName)
                    .invoke(container);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot call " + methodName + " on JDK " + Runtime.version(), e);
        }
    }

    private static void retransformThreadBuilders(Instrumentation instrumentation) {
        try {
            instrumentation.retransformClasses(Class.forName("java.lang.ThreadBuilders"));
        } catch (ClassNotFoundException | UnmodifiableClassException e) {
            throw new IllegalStateException("Cannot retransform ThreadBuilders on JDK " + Runtime.version(), e);
        }
    }

    /** Replaces {@code ThreadBuilders.newVirtualThread(scheduler, name, characteristics, task)}. */
    private static final class PlatformThreadTransformer implements ClassFileTransformer {
        private static final ClassDesc THREAD = ClassDesc.of("java.lang.Thread");
        private static final MethodTypeDesc THREAD_CONSTRUCTOR = MethodTypeDesc.of(
                CD_void,
                ClassDesc.of("java.lang.ThreadGroup"),
                CD_String,
                CD_int,
                ClassDesc.of("java.lang.Runnable"),
                CD_long);

        @Override
        public byte @Nullable [] transform(
                ClassLoader loader, String className, Class<?> redefinedClass, ProtectionDomain domain, byte[] bytes) {
            if (!"java/lang/ThreadBuilders".equals(className)) {
                return null;
            }
            MethodTransform replaceBody = MethodTransform.dropping(CodeModel.class::isInstance)
                    .andThen(MethodTransform.endHandler(method -> method.withCode(this::writeFactoryBody)));
            return ClassFile.of()
                    .transformClass(
                            ClassFile.of().parse(bytes),
                            ClassTransform.transformingMethods(
                                    method -> method.methodName().equalsString("newVirtualThread"), replaceBody));
        }

        /** Writes {@code thread = new Thread(null, name, characteristics, task, 0); thread.setDaemon(true)}. */
        private void writeFactoryBody(CodeBuilder code) {
            code.new_(THREAD)
                    .dup()
                    .aconst_null()
                    .aload(1)
                    .iload(2)
                    .aload(3)
                    .lconst_0()
                    .invokespecial(THREAD, INIT_NAME, THREAD_CONSTRUCTOR)
                    .dup()
                    .iconst_1()
                    .invokevirtual(THREAD, "setDaemon", MethodTypeDesc.of(CD_void, CD_boolean))
                    .areturn();
        }
    }
}
