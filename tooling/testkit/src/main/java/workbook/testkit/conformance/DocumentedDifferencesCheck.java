package workbook.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.ReflectionSupport;

/** Checks that a {@link KnownDifferences} class matches its documentation table, before its tests run. */
final class DocumentedDifferencesCheck implements BeforeAllCallback {
    /** Returns the {@link KnownDifference} annotations on the tests of {@code type} and of its nested classes. */
    static List<KnownDifference> findKnownDifferences(Class<?> type) {
        return findTestMethods(type)
                .flatMap(test -> Stream.ofNullable(test.getAnnotation(KnownDifference.class)))
                .toList();
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        KnownDifferences table = context.getRequiredTestClass().getAnnotation(KnownDifferences.class);
        // JUnit also calls this for each nested class.
        if (table == null) {
            return;
        }
        List<KnownDifference> differences = findKnownDifferences(context.getRequiredTestClass());
        assertThat(RealSystemsPage.load().readTable(table.value()).stream().map(row -> row.get(0)))
                .as(
                        "The rows under \"%s\" in %s, compared with the @KnownDifference tests",
                        table.value(), RealSystemsPage.PATH)
                .containsExactlyInAnyOrderElementsOf(differences.stream()
                        .map(KnownDifference::value)
                        .distinct()
                        .toList());
        if (table.contracts().length > 0) {
            assertThat(differences.stream().flatMap(difference -> Stream.of(difference.fails())))
                    .as("The contract tests named in @KnownDifference.fails")
                    .isSubsetOf(Stream.of(table.contracts())
                            .flatMap(DocumentedDifferencesCheck::findTestMethods)
                            .map(Method::getName)
                            .toList());
        }
    }

    private static Stream<Method> findTestMethods(Class<?> type) {
        return Stream.concat(
                findAnnotatedMethods(type, Testable.class, TOP_DOWN).stream(),
                ReflectionSupport.streamNestedClasses(type, nested -> nested.isAnnotationPresent(Nested.class))
                        .flatMap(DocumentedDifferencesCheck::findTestMethods));
    }
}
