import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';

export interface Tab {
  title: string;
  content: ComponentChildren;
}

/** Shows one of `tabs`. A tab is rendered when first selected, and then retained with its sort order and filters. */
export function TabView({ tabs }: { tabs: Tab[] }) {
  const id = useId();
  /** Most recent first. */
  const [selectedTitles, setSelectedTitles] = useState(() => [tabs[0]!.title]);
  const activeTab = tabs.find(({ title }) => title === selectedTitles[0]) ?? tabs[0]!;
  const selectTab = ({ title }: Tab) => setSelectedTitles([...new Set([title, ...selectedTitles])]);
  const onKeyDown = (event: KeyboardEvent) => {
    const activeIndex = tabs.indexOf(activeTab);
    const index = { ArrowLeft: activeIndex - 1, ArrowRight: activeIndex + 1, Home: 0, End: -1 }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    const tab = tabs.at(index % tabs.length)!;
    selectTab(tab);
    document.getElementById(`${id}-${tab.title}`)?.focus();
  };
  return (
    <>
      <div class="tabs page-tabs" role="tablist" aria-label="Insights" onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab.title}
            id={`${id}-${tab.title}`}
            role="tab"
            aria-selected={tab === activeTab}
            tabIndex={tab === activeTab ? 0 : -1}
            onClick={() => selectTab(tab)}
          >
            {tab.title}
          </button>
        ))}
      </div>
      {tabs
        .filter((tab) => tab === activeTab || selectedTitles.includes(tab.title))
        .map((tab) => (
          <div key={tab.title} role="tabpanel" aria-labelledby={`${id}-${tab.title}`} hidden={tab !== activeTab}>
            {tab.content}
          </div>
        ))}
    </>
  );
}
