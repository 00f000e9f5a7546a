package workbook.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads class file information that reflection and ArchUnit do not expose. */
final class Bytecode {
    private Bytecode() {}

    /** Returns the method names of {@code type} in source order. */
    static List<String> readMethodNames(Class<?> type) {
        return readMethods(type)
                .map(method -> method.methodName().stringValue())
                .toList();
    }

    /** Returns the methods of {@code type} that are synchronized or contain a synchronized block. */
    static List<String> findSynchronizedMethods(Class<?> type) {
        return readMethods(type)
                .filter(Bytecode::isSynchronized)
                .map(method -> type.getSimpleName() + "." + method.methodName().stringValue())
                .distinct()
                .toList();
    }

    private static boolean isSynchronized(MethodModel method) {
        return method.flags().has(AccessFlag.SYNCHRONIZED)
                || method.code().stream()
                        .flatMap(CodeModel::elementStream)
                        .anyMatch(MonitorInstruction.class::isInstance);
    }

    static Stream<MethodModel> readMethods(Class<?> type) {
        String file = "/" + type.getName().replace('.', '/') + ".class";
        try (InputStream bytes = Objects.requireNonNull(type.getResourceAsStream(file), file)) {
            return ClassFile.of().parse(bytes.readAllBytes()).methods().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
