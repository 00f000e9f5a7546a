package workbook.testkit;

import java.util.Comparator;
import org.junit.jupiter.api.ClassDescriptor;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;
import org.junit.jupiter.api.Tag;

/** Runs exercises by id (3.9 before 3.10) and steps by number. Other classes follow, by name. */
public final class ExerciseClassOrderer implements ClassOrderer {
    @Override
    public void orderClasses(ClassOrdererContext context) {
        context.getClassDescriptors()
                .sort(Comparator.comparingInt(ExerciseClassOrderer::getSortKey)
                        .thenComparing(type -> type.getTestClass().getName()));
    }

    private static int getSortKey(ClassDescriptor type) {
        return type.findAnnotation(Step.class)
                .map(Step::number)
                .or(() -> ExerciseExtension.findExerciseId(type.findRepeatableAnnotations(Tag.class).stream()
                                .map(Tag::value))
                        .map(id -> id.split("\\.", 2))
                        .map(id -> Integer.parseInt(id[0]) * 1000 + Integer.parseInt(id[1])))
                .orElse(Integer.MAX_VALUE);
    }
}
