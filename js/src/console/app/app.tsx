import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "./components/icon.tsx";
import { EmptyState, Heading, Tag, type ViewProps } from "./components/layout.tsx";
import { describeEnforcement } from "./format.ts";
import { RefreshContext, useQuery, useRoute } from "./hooks.ts";
import { AlarmsView, LocksView } from "./views/alarms.tsx";
import { AuditView } from "./views/audit.tsx";
import { EnforcementView } from "./views/enforcement.tsx";
import { OverviewView } from "./views/overview.tsx";
import { UserView } from "./views/user.tsx";
import { UsersView } from "./views/users.tsx";

const TOAST_MS = 6000;

/** The views by their hash. Those with a `label` are in the navigation. */
const VIEWS = new Map<string, { View: ComponentType<ViewProps>; label?: string; parent?: string }>([
  ["overview", { View: OverviewView, label: "Overview" }],
  ["alarms", { View: AlarmsView, label: "Alarms" }],
  ["locks", { View: LocksView, label: "Locked" }],
  ["users", { View: UsersView, label: "Users" }],
  ["user", { View: UserView, parent: "users" }],
  ["enforcement", { View: EnforcementView, label: "Enforcement" }],
  ["audit", { View: AuditView, label: "Audit log" }],
]);

/** The navigation, the current view, and the result of the last action. */
export function App() {
  const { view, parameters } = useRoute();
  const [{ revision, message }, setState] = useState({ revision: 0, message: "" });
  const refresh = (message = "") => setState((state) => ({ revision: state.revision + 1, message }));
  const { View = NotFoundView, parent = view } = VIEWS.get(view) ?? {};

  useEffect(() => {
    const timer = setTimeout(() => setState({ revision, message: "" }), TOAST_MS);
    return () => clearTimeout(timer);
  }, [revision]);

  return (
    <RefreshContext.Provider value={{ revision, refresh }}>
      <header class="masthead">
        <div class="brand">
          <img src="logo.svg" alt="" width={26} height={26} /> stillyou <small>console</small>
        </div>
        <nav aria-label="Console">
          {[...VIEWS].map(
            ([name, { label }]) =>
              label && (
                <a key={name} href={`#${name}`} aria-current={name === parent ? "page" : undefined}>
                  {label}
                </a>
              ),
          )}
        </nav>
        <div class="row">
          <EnforcementTag />
          <button type="button" class="quiet" aria-label="Refresh" title="Refresh" onClick={() => refresh()}>
            <Icon name="refresh" />
          </button>
        </div>
      </header>
      <main>
        <View parameters={parameters} />
      </main>
      <div role="status">{message && <p class="toast">{message}</p>}</div>
    </RefreshContext.Provider>
  );
}

function EnforcementTag() {
  const { data } = useQuery("enforcement");
  return data ? <Tag tone="accent">{describeEnforcement(data)}</Tag> : null;
}

function NotFoundView() {
  return (
    <>
      <Heading title="Page not found" />
      <EmptyState title="The console has no such page">
        <a href="#overview">Go to the overview</a>
      </EmptyState>
    </>
  );
}
