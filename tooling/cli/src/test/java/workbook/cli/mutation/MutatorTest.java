package workbook.cli.mutation;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workbook.cli.source.SourceFile;

class MutatorTest {
    private static final String FIELDS = "int x, y; java.util.Map<String, String> map; Runnable task;\n";

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            remove-volatile   @ private volatile int z;                                         @ + private int z;
            drop-lock         @ public synchronized void f() { x++; }                           @ + public void f()
            split-lock        @ synchronized void f() { int z = x; y = z; }                     @ + z = x;
            split-lock        @ void f() { synchronized (map) { if (x > 0) x--; } }             @ + if (condition) x--;
            narrow-catch      @ void f() { try { f(); } catch (Error | RuntimeException e) {} } @ catch (Error e)
            unwrap-finally    @ int f() { try { return f(); } finally { x++; } }                @ if (!threw) { x++; }
            swap              @ void f() { x++; task.run(); }                                   @ { task.run();
            truncate-duration @ long f(java.time.Duration d) { return d.toMillis(); }           @ d.withNanos(0).toM
            drop-removal      @ void f() { map.clear(); }                                       @ + void f() { {} }
            drop-removal      @ String f() { return map.remove("a"); }                          @ map.get("a")
            identity          @ boolean f(String s) { return !s.equals("a"); }                  @ !(s == "a")
            identity          @ Object z = new java.util.HashSet<String>();                     @ IdentityHashMap
            """)
    void createsCompilableMutant(String operator, String member, String expectedDiff) throws IOException {
        List<Mutant> mutants = createMutants(member);

        assertThat(mutants)
                .filteredOn(mutant -> mutant.id().startsWith(operator))
                .anySatisfy(mutant -> assertThat(mutant.formatDiff()).contains(expectedDiff));
        for (Mutant mutant : mutants) {
            DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
            createTask(mutant.mutated(), diagnostics).analyze();
            assertThat(diagnostics.getDiagnostics()).as(mutant.formatDiff()).isEmpty();
        }
    }

    @Test
    void skipsIndependentAndUncompilableSwaps() throws IOException {
        assertThat(createMutants("int f() { x++; map.put(\"a\", \"b\"); int z = y; y = z + 1; return z; }"))
                .isEmpty();
    }

    @Test
    void skipsSwapOfTwoQueries() throws IOException {
        assertThat(createMutants("void f(java.util.List<String> list) { int n = list.size(); var z = list.get(0); }"))
                .isEmpty();
    }

    @Test
    void keepsIdWhenLayoutAndOtherCodeChange() throws IOException {
        assertThat(createMutants("void g() {}\nvoid f() { x++; // comment\n task.run(); }"))
                .extracting(Mutant::id)
                .containsExactly(createMutants("void f() { x++; task.run(); }")
                        .getFirst()
                        .id());
    }

    /** Mutates {@code members} but not line 1, which has a volatile field. */
    private static List<Mutant> createMutants(String members) throws IOException {
        SourceFile file = new SourceFile("Sample.java", "class Sample { volatile int v; " + FIELDS + members + "\n}");
        JavacTask task = createTask(file, new DiagnosticCollector<>());
        CompilationUnitTree unit = task.parse().iterator().next();
        task.analyze();
        return Mutator.createMutants(task, unit, file, line -> line > 1);
    }

    private static JavacTask createTask(SourceFile file, DiagnosticCollector<JavaFileObject> diagnostics) {
        JavaFileObject source = SimpleJavaFileObject.forSource(URI.create(file.path()), file.text());
        return (JavacTask) ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, List.of("-proc:none"), null, List.of(source));
    }
}
