package workbook.testkit;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.DisplayNameGenerator;

/** Displays a step with its title, and a method such as {@code keepsTheWorker_sId} as "keeps the worker's id". */
public final class SentenceDisplayNameGenerator extends DisplayNameGenerator.Standard {
    @Override
    public String generateDisplayNameForNestedClass(List<Class<?>> enclosing, Class<?> nested) {
        Step step = nested.getAnnotation(Step.class);
        return step == null ? nested.getSimpleName() : "Step " + step.number() + ": " + step.title();
    }

    @Override
    public String generateDisplayNameForMethod(List<Class<?>> enclosing, Class<?> type, Method test) {
        return test.getName()
                .replaceAll("_s(?![a-z])", "'s")
                .replaceAll("(?=[A-Z])|(?<=[A-Za-z])(?=\\d)|_", " ")
                .replaceAll(" +", " ")
                .toLowerCase(Locale.ROOT);
    }
}
