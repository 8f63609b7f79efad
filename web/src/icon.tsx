import type { ReactNode } from "react";

const PATHS = {
  send: "M12 19V5M5 12l7-7 7 7",
  stop: "M7 7h10v10H7z",
  locate: "M12 2v3M12 19v3M2 12h3M19 12h3M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM12 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2z",
  table: "M4 5h16v14H4zM4 10h16M10 5v14",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4 4L19 7",
  minus: "M6 12h12",
  warning: "M12 4L2.5 20h19zM12 10v4M12 17v.01",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  left: "M15 6l-6 6 6 6",
  right: "M9 6l6 6-6 6",
  walk: "M13 4v.01M10 21l2-6-2-3 1-5 3 3 3 1M11 7L7 9v3M12 15l3 2v4",
  ride: "M6 4h12v13H6zM6 11h12M9 14v.01M15 14v.01M8 17l-1 3M16 17l1 3",
  route: "M4 11l16-7-7 16-2-7z",
  link: "M14 5h5v5M19 5l-8 8M17 14v5H5V7h5",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: IconName; label: string; disabled?: boolean; onClick(): void }): ReactNode {
  const { icon, label, ...button } = props;
  return (
    <button type="button" className="quiet square" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
