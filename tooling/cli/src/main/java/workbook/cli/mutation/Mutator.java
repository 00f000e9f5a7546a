package workbook.cli.mutation;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import org.jspecify.annotations.Nullable;
import workbook.cli.source.SourceFile;

/** The mutation operators that PIT lacks. A mutant is not guaranteed to compile. */
public final class Mutator extends TreeScanner<@Nullable Void, TreePath> {
    static final Set<Tree.Kind> JUMPS =
            Set.of(Tree.Kind.RETURN, Tree.Kind.THROW, Tree.Kind.BREAK, Tree.Kind.CONTINUE, Tree.Kind.YIELD);

    private static final String DURATION = "java.time.Duration";
    private static final String IDENTITY_MAP = "new java.util.IdentityHashMap<>()";
    private static final Map<String, List<String>> NARROWER_TYPES = Map.of(
            "Throwable", List.of("Exception", "RuntimeException | Error"),
            "Exception", List.of("RuntimeException"),
            "RuntimeException", List.of("IllegalStateException"));

    private final Trees trees;
    private final MutantCollector collector;

    private Mutator(Trees trees, MutantCollector collector) {
        this.trees = trees;
        this.collector = collector;
    }

    /** Returns the mutants of {@code file}, whose attributed tree is {@code unit}, in source order. */
    public static List<Mutant> createMutants(
            JavacTask task, CompilationUnitTree unit, SourceFile file, IntPredicate isMutableLine) {
        Trees trees = Trees.instance(task);
        TreePath root = new TreePath(unit);
        MutantCollector collector = new MutantCollector(trees, root, file, isMutableLine);
        new Mutator(trees, collector).scan(unit.getTypeDecls(), root);
        return collector.getMutants();
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, TreePath parent) {
        if (tree == null || collector.getText(tree).isEmpty()) {
            return null;
        }
        TreePath path = new TreePath(parent, tree);
        switch (tree) {
            case ModifiersTree modifiers -> {
                removeModifier("remove-volatile", path, modifiers, Modifier.VOLATILE);
                removeModifier("drop-lock", path, modifiers, Modifier.SYNCHRONIZED);
            }
            case SynchronizedTree block -> {
                collector.addMutant("drop-lock", path, collector.getText(block.getBlock()));
                splitLock(path, "{\n", collector.getText(block.getExpression()), block.getBlock());
            }
            case MethodTree method
            when method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED) -> {
                String header = collector.getTextBefore(method, method.getBody());
                splitLock(path, header.replace("synchronized ", "") + "{\n", "(this)", method.getBody());
            }
            case CatchTree clause -> narrowCatch(path, clause.getParameter().getType());
            case TryTree statement when statement.getFinallyBlock() != null -> unwrapFinally(path, statement);
            case BlockTree block -> swapStatements(path, block.getStatements());
            case IdentifierTree _ -> truncateDuration(path);
            case MethodInvocationTree call
            when call.getMethodSelect() instanceof MemberSelectTree select -> {
                truncateDuration(path);
                dropRemoval(path, call, select);
                replaceEquals(path, call, select);
            }
            case NewClassTree creation when creation.getArguments().isEmpty() -> replaceHashCollection(path);
            default -> {}
        }
        return super.scan(tree, path);
    }

    private void removeModifier(String operator, TreePath path, ModifiersTree modifiers, Modifier modifier) {
        if (modifiers.getFlags().contains(modifier)) {
            collector.addMutant(operator, path, collector.getText(modifiers).replaceFirst(" ?" + modifier, ""));
        }
    }

    /** Releases the lock between two statements, or after the condition of an {@code if}. */
    private void splitLock(TreePath path, String prefix, String monitor, BlockTree body) {
        String acquire = "synchronized " + monitor + " {\n";
        // Variables are declared before the first block, so that the second block can use them.
        StringBuilder declarations = new StringBuilder(prefix);
        StringBuilder firstBlock = new StringBuilder();
        for (StatementTree statement : body.getStatements()) {
            String text = collector.getText(statement);
            String remainder = collector.getTextAfter(body, statement) + "\n}";
            if (!firstBlock.isEmpty()) {
                collector.addMutant(
                        "split-lock", path, declarations + acquire + firstBlock + "}\n" + acquire + text + remainder);
            }
            if (statement instanceof IfTree branch) {
                collector.addMutant(
                        "split-lock",
                        path,
                        declarations + "boolean condition;\n" + acquire + firstBlock + "condition = "
                                + collector.getText(branch.getCondition()) + ";\n}\n" + acquire + "if (condition)"
                                + collector.getTextAfter(branch, branch.getCondition()) + remainder);
            }
            if (statement instanceof VariableTree variable && variable.getInitializer() != null) {
                declarations.append(variable.getType() + " " + variable.getName() + ";\n");
                text = variable.getName() + " = " + collector.getText(variable.getInitializer()) + ";";
            }
            firstBlock.append(text).append('\n');
        }
    }

    private void narrowCatch(TreePath path, Tree type) {
        List<String> narrowerTypes = type instanceof UnionTypeTree union
                ? union.getTypeAlternatives().stream()
                        .map(omitted -> union.getTypeAlternatives().stream()
                                .filter(alternative -> !alternative.equals(omitted))
                                .map(collector::getText)
                                .collect(Collectors.joining(" | ")))
                        .toList()
                : NARROWER_TYPES.getOrDefault(collector.getText(type), List.of());
        narrowerTypes.forEach(narrower -> collector.addMutant("narrow-catch", path, type, type, narrower));
    }

    /** Skips the {@code finally} block after an exception. Merely moving it would not compile after a return. */
    private void unwrapFinally(TreePath path, TryTree statement) {
        String guarded =
                collector.getTextBefore(statement, statement.getFinallyBlock()).replaceFirst("\\s*finally\\s*$", "");
        boolean isPlain =
                statement.getCatches().isEmpty() && statement.getResources().isEmpty();
        collector.addMutant(
                "unwrap-finally",
                path,
                "{ boolean threw = false;\n" + (isPlain ? guarded : "try { " + guarded + " }")
                        + " catch (Throwable thrown) { threw = true; throw thrown; }\nfinally { if (!threw) "
                        + collector.getText(statement.getFinallyBlock()) + " } }");
    }

    private void swapStatements(TreePath path, List<? extends StatementTree> statements) {
        for (int index = 1; index < statements.size(); index++) {
            StatementTree first = statements.get(index - 1);
            StatementTree second = statements.get(index);
            if (!JUMPS.contains(second.getKind())
                    && new StatementEffects(trees, path, first)
                            .isWorthSwappingWith(new StatementEffects(trees, path, second))) {
                collector.addMutant(
                        "swap", path, first, second, collector.getText(second) + "\n" + collector.getText(first));
            }
        }
    }

    /** Truncates a duration to whole seconds where it comes from a parameter, a field or another type's method. */
    private void truncateDuration(TreePath path) {
        Element source = trees.getElement(path);
        if (source != null
                && Set.of(ElementKind.PARAMETER, ElementKind.FIELD, ElementKind.METHOD)
                        .contains(source.getKind())
                && !source.getModifiers().contains(Modifier.STATIC)
                && !String.valueOf(source.getEnclosingElement()).equals(DURATION)
                && getTypeName(path).equals(DURATION)) {
            collector.addMutant("truncate-duration", path, collector.getText(path.getLeaf()) + ".withNanos(0)");
        }
    }

    /** Deletes a removal, or replaces it with the corresponding query if its result is used. */
    private void dropRemoval(TreePath path, MethodInvocationTree call, MemberSelectTree select) {
        String name = select.getIdentifier().toString();
        if (!name.matches("(remove|poll).*|clear|retainAll")) {
            return;
        }
        if (path.getParentPath().getLeaf() instanceof ExpressionStatementTree) {
            collector.addMutant("drop-removal", path.getParentPath(), "{}");
            return;
        }
        String receiver = collector.getText(select.getExpression());
        List<? extends ExpressionTree> arguments = call.getArguments();
        String query = name.equals("remove") && arguments.size() == 2
                ? "java.util.Objects.equals(%s.get(%s), %s)"
                        .formatted(receiver, collector.getText(arguments.get(0)), collector.getText(arguments.get(1)))
                : receiver + "."
                        + name.replace("poll", "peek")
                                .replace("remove", getTypeName(path).equals("boolean") ? "contains" : "get")
                        + collector.getTextAfter(call, select);
        collector.addMutant("drop-removal", path, query);
    }

    private void replaceEquals(TreePath path, MethodInvocationTree call, MemberSelectTree select) {
        if (!select.getIdentifier().contentEquals("equals")) {
            return;
        }
        List<? extends ExpressionTree> arguments = call.getArguments();
        TreePath left = new TreePath(path, arguments.size() == 2 ? arguments.getFirst() : select.getExpression());
        boolean comparesIdentity = getTypeName(left).equals("java.lang.Thread")
                || (trees.getTypeMirror(left) instanceof DeclaredType type
                        && type.asElement().getKind() == ElementKind.ENUM);
        if (!comparesIdentity) {
            collector.addMutant(
                    "identity",
                    path,
                    "(" + collector.getText(left.getLeaf()) + " == " + collector.getText(arguments.getLast()) + ")");
        }
    }

    private void replaceHashCollection(TreePath path) {
        String type = getTypeName(path);
        if (type.matches("java\\.util\\.(Linked)?HashMap<.*")) {
            collector.addMutant("identity", path, IDENTITY_MAP);
        } else if (type.matches("java\\.util\\.(Linked)?HashSet<.*")) {
            collector.addMutant("identity", path, "java.util.Collections.newSetFromMap(" + IDENTITY_MAP + ")");
        }
    }

    private String getTypeName(TreePath path) {
        return String.valueOf(trees.getTypeMirror(path));
    }
}
