package workbook.cli.mutation;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** The variables that a statement reads and writes, and whether it has other effects. */
final class StatementEffects extends TreeScanner<@Nullable Void, TreePath> {
    private static final Pattern VALUE_TYPE =
            Pattern.compile("java\\.lang\\.(String|Math|Integer|Long|Double)|java\\.time\\.Duration");
    private static final Pattern COLLECTION_TYPE = Pattern.compile("java\\.util\\.\\w*(Map|Set|List|Queue|Deque)");
    private static final Pattern QUERY = Pattern.compile("get.*|contains.*|size|isEmpty|peek.*");
    private static final Pattern UPDATE = Pattern.compile("add|put|putIfAbsent|remove|clear");

    private final Trees trees;
    private final Set<Element> declarations = new HashSet<>();
    private final Set<Element> reads = new HashSet<>();
    private final Set<Element> writes = new HashSet<>();
    private boolean accessesMutableField;
    private boolean hasUnknownEffect;
    private boolean mayJump;
    private boolean readsUnknownCollection;

    StatementEffects(Trees trees, TreePath block, Tree statement) {
        this.trees = trees;
        scan(statement, block);
    }

    /** Whether this statement compiles after {@code next}, and the order can make a difference. */
    boolean isWorthSwappingWith(StatementEffects next) {
        return Collections.disjoint(declarations, next.reads) && (affects(next) || next.affects(this));
    }

    private boolean affects(StatementEffects other) {
        return !Collections.disjoint(writes, other.reads)
                || (!writes.isEmpty() && other.readsUnknownCollection)
                || (hasUnknownEffect && (other.hasUnknownEffect || other.accessesMutableField))
                || (mayJump && (other.hasUnknownEffect || other.mayJump || !other.writes.isEmpty()));
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, TreePath parent) {
        if (tree == null) {
            return null;
        }
        TreePath path = new TreePath(parent, tree);
        switch (tree) {
            case VariableTree _ -> declarations.add(trees.getElement(path));
            case IdentifierTree _, MemberSelectTree _ -> recordRead(trees.getElement(path));
            case AssignmentTree assignment -> recordWrite(path, assignment.getVariable());
            case CompoundAssignmentTree assignment -> recordWrite(path, assignment.getVariable());
            case UnaryTree unary
            when unary.getKind().name().endsWith("CREMENT") -> recordWrite(path, unary.getExpression());
            case MethodInvocationTree call -> recordCall(path, call);
            case NewClassTree _ -> hasUnknownEffect |= !isPure(trees.getElement(path));
            case MemberReferenceTree _ -> hasUnknownEffect = true;
            default -> {
                hasUnknownEffect |= tree instanceof SynchronizedTree;
                mayJump |= Mutator.JUMPS.contains(tree.getKind());
            }
        }
        return super.scan(tree, path);
    }

    private void recordRead(@Nullable Element element) {
        if (element instanceof VariableElement) {
            reads.add(element);
            hasUnknownEffect |= element.getModifiers().contains(Modifier.VOLATILE);
            accessesMutableField |= element.getKind() == ElementKind.FIELD
                    && !element.getModifiers().contains(Modifier.FINAL);
        }
    }

    private void recordWrite(TreePath parent, ExpressionTree target) {
        if (trees.getElement(new TreePath(parent, target)) instanceof VariableElement variable) {
            writes.add(variable);
        } else {
            hasUnknownEffect = true;
        }
    }

    /** A simple call on a collection in a field counts as an access to that field. */
    private void recordCall(TreePath path, MethodInvocationTree call) {
        Element method = trees.getElement(path);
        boolean isUpdate = UPDATE.matcher(method.getSimpleName()).matches();
        boolean isQuery = QUERY.matcher(method.getSimpleName()).matches();
        String owner = String.valueOf(method.getEnclosingElement());
        boolean isCollection = COLLECTION_TYPE.matcher(owner).matches();
        if (isCollection
                && (isUpdate || isQuery)
                && call.getMethodSelect() instanceof MemberSelectTree select
                && trees.getElement(new TreePath(path, select.getExpression())) instanceof VariableElement receiver
                && receiver.getKind() == ElementKind.FIELD) {
            accessesMutableField = true;
            if (isUpdate) {
                writes.add(receiver);
            }
        } else if (isCollection && isQuery) {
            accessesMutableField = true;
            readsUnknownCollection = true;
        } else {
            hasUnknownEffect |= !isPure(method);
        }
    }

    private static boolean isPure(Element executable) {
        Element owner = Objects.requireNonNull(executable.getEnclosingElement());
        boolean isConstructor = executable.getKind() == ElementKind.CONSTRUCTOR;
        boolean isRecordMember = owner.getKind() == ElementKind.RECORD
                && (isConstructor
                        || owner.getEnclosedElements().stream()
                                .anyMatch(member -> member.getKind() == ElementKind.RECORD_COMPONENT
                                        && member.getSimpleName().contentEquals(executable.getSimpleName())));
        boolean createsEmptyCollection =
                COLLECTION_TYPE.matcher(owner.toString()).matches()
                        && isConstructor
                        && executable.toString().endsWith("()");
        return isRecordMember
                || createsEmptyCollection
                || VALUE_TYPE.matcher(owner.toString()).matches();
    }
}
