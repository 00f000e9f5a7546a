package workbook.testkit;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The instructions that a thread can reach from an entry point without depending on another thread. A path ends at a
 * volatile access, at a call of unknown code, and at the first branch after a lock is acquired. Immutable.
 */
final class UnorderedPaths {
    private static final Pattern LOCK_ACQUISITION =
            Pattern.compile("java/util/concurrent/locks/.*\\.(lock|lockInterruptibly)");
    private static final Pattern NON_SYNCHRONIZING_CALL = Pattern.compile(
            "java/lang/(Math|Integer|Long|Double|Boolean)\\..*|java/util/Objects\\.requireNonNull|java/time/Duration.*"
                    + "|java/util/(Map|HashMap|LinkedHashMap)\\.(keySet|values|entrySet)");

    private record Position(MethodCode method, int index, boolean afterLock) {}

    private final ClassCode code;
    private final ClassLoader loader;
    private final Set<Position> reached = new HashSet<>();
    private final Map<Position, Set<Boolean>> exitStates = new HashMap<>();
    private boolean maySynchronize;

    UnorderedPaths(ClassCode code, ClassLoader loader, MethodCode entryPoint) {
        this.code = code;
        this.loader = loader;
        exploreMethod(entryPoint, false);
    }

    /** Whether some path reaches {@code access} before any operation that could create a happens-before edge. */
    boolean reachesUnsynchronized(FieldAccesses.Access access) {
        return reached.contains(new Position(access.method(), access.index(), false));
    }

    /** Whether some path reaches {@code access} regardless of other threads' state, with or without a lock. */
    boolean reachesUnconditionally(FieldAccesses.Access access) {
        return reachesUnsynchronized(access) || reached.contains(new Position(access.method(), access.index(), true));
    }

    /** Whether any path from the entry point has an operation that could create a happens-before edge. */
    boolean maySynchronize() {
        return maySynchronize;
    }

    /** Returns the values of {@code afterLock} with which {@code method} can return. */
    private Set<Boolean> exploreMethod(MethodCode method, boolean afterLock) {
        Position start = new Position(method, 0, afterLock || method.isSynchronized());
        Set<Boolean> exits = new HashSet<>();
        Set<Boolean> knownExits = exitStates.putIfAbsent(start, exits);
        if (knownExits != null) {
            return knownExits;
        }
        Deque<Position> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            Position position = pending.remove();
            if (!reached.add(position)) {
                continue;
            }
            maySynchronize |= position.afterLock();
            Instruction instruction = method.getInstructions().get(position.index());
            List<Integer> successors = method.getSuccessors(position.index());
            if (instruction instanceof ReturnInstruction) {
                exits.add(position.afterLock());
            } else if (!position.afterLock() || successors.size() == 1) {
                for (boolean state : executeInstruction(instruction, position.afterLock())) {
                    successors.forEach(index -> pending.add(new Position(method, index, state)));
                }
            }
        }
        return exits;
    }

    /** Returns the values of {@code afterLock} with which the path continues after {@code instruction}. */
    private Set<Boolean> executeInstruction(Instruction instruction, boolean afterLock) {
        MethodCode callee = code.findCallee(instruction).orElse(null);
        if (callee != null) {
            return exploreMethod(callee, afterLock);
        }
        if (instruction.opcode() == Opcode.MONITORENTER || isCall(instruction, LOCK_ACQUISITION)) {
            return Set.of(true);
        }
        boolean endsPath = switch (instruction) {
            case InvokeInstruction call -> !isCall(call, NON_SYNCHRONIZING_CALL) && !isRecordAccessor(call);
            case FieldInstruction field -> mayBeVolatile(field);
            default -> false;
        };
        maySynchronize |= endsPath;
        return endsPath ? Set.of() : Set.of(afterLock);
    }

    private static boolean isCall(Instruction instruction, Pattern qualifiedName) {
        return instruction instanceof InvokeInstruction call
                && qualifiedName.matcher(ClassCode.getQualifiedName(call)).matches();
    }

    private boolean isRecordAccessor(InvokeInstruction call) {
        Class<?> owner = loadClass(call.owner().asInternalName());
        return owner.isRecord()
                && Arrays.stream(owner.getRecordComponents())
                        .anyMatch(component -> call.name().equalsString(component.getName()));
    }

    private boolean mayBeVolatile(FieldInstruction instruction) {
        return Arrays.stream(loadClass(instruction.owner().asInternalName()).getDeclaredFields())
                .noneMatch(field ->
                        instruction.name().equalsString(field.getName()) && !Modifier.isVolatile(field.getModifiers()));
    }

    private Class<?> loadClass(String internalName) {
        try {
            return Class.forName(internalName.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
