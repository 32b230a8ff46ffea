import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Page } from "../../../server/admin/types.ts";
import { type Queries, toQueryString } from "../api.ts";
import { type Query, useQuery } from "../hooks.ts";
import { EmptyState, QueryResult } from "./layout.tsx";

type PagedRoute = "alarms" | "locks" | "users" | "timeline" | "audit";

interface PagedListProps<Route extends PagedRoute> {
  route: Route;
  filter?: Record<string, string>;
  pageSize?: number;
  /** Shown when the list has no items. */
  emptyState: ComponentChildren;
  children: (items: Queries[Route]["items"]) => ComponentChildren;
}

/** Loads a paged route one page at a time. A change of `filter` returns to the first page. */
export function PagedList<Route extends PagedRoute>(props: PagedListProps<Route>) {
  return <Pages key={props.route + toQueryString(props.filter ?? {})} {...props} />;
}

function Pages<Route extends PagedRoute>({
  route,
  filter,
  pageSize = 25,
  emptyState,
  children,
}: PagedListProps<Route>) {
  // The cursor of each page after the first, up to the current one.
  const [cursors, setCursors] = useState<string[]>([]);
  const query: Query<Page<unknown>> = useQuery(route, { ...filter, cursor: cursors.at(-1), limit: pageSize });
  const nextCursor = query.data?.nextCursor;
  const container = useRef<HTMLDivElement>(null);

  function openPage(pageCursors: string[]): void {
    setCursors(pageCursors);
    container.current?.focus();
  }

  return (
    <div ref={container} tabIndex={-1}>
      <QueryResult query={query}>
        {({ items }) => {
          if (items.length) return children(items as Queries[Route]["items"]);
          return cursors.length || nextCursor ? <EmptyState title="Nothing on this page" /> : emptyState;
        }}
      </QueryResult>
      {(cursors.length > 0 || nextCursor) && (
        <div class="pager">
          <span class="muted">Page {cursors.length + 1}</span>
          <button type="button" disabled={!cursors.length} onClick={() => openPage(cursors.slice(0, -1))}>
            Previous
          </button>
          <button
            type="button"
            disabled={!nextCursor}
            onClick={() => nextCursor && openPage([...cursors, nextCursor])}
          >
            Next
          </button>
        </div>
      )}
    </div>
  );
}
