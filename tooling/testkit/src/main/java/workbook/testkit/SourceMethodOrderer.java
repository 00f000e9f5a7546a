package workbook.testkit;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;

/** Runs tests in source order, so that the first failure is that of the simplest test. */
public final class SourceMethodOrderer implements MethodOrderer {
    @Override
    public void orderMethods(MethodOrdererContext context) {
        List<String> names = Bytecode.readMethodNames(context.getTestClass());
        context.getMethodDescriptors()
                .sort(Comparator.comparingInt(
                        test -> names.indexOf(test.getMethod().getName())));
    }
}
