import { createContext, useContext, useEffect, useState } from "react";
import { withStorage } from "./storage.ts";

export type Language = "en" | "ja";

export const languageFrom = (tag: string): Language => (tag.startsWith("ja") ? "ja" : "en");

export const LanguageContext = createContext<Language>("en");

export const useLanguage = (): Language => useContext(LanguageContext);

/** Makes the hook that gives a module its wording. The Japanese must have every key that the English has. */
export function defineTexts<Texts>(en: Texts, ja: NoInfer<Texts>): () => Texts {
  return function useTexts() {
    return useLanguage() === "ja" ? ja : en;
  };
}

const KEY = "stepline.language";

/** The reader's own choice, or else the browser's language. */
export function useChosenLanguage(): [Language, (language: Language) => void] {
  const [language, setLanguage] = useState<Language>(() =>
    languageFrom(withStorage("localStorage", (storage) => storage.getItem(KEY)) ?? navigator.language),
  );
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  return [
    language,
    (chosen) => {
      setLanguage(chosen);
      withStorage("localStorage", (storage) => storage.setItem(KEY, chosen));
    },
  ];
}
