/** Outlines for `icon`. */
export const SEND = "M12 19V5m-6 6 6-6 6 6";
export const CLOSE = "m6 6 12 12M18 6 6 18";
export const RESTART = "M4.5 13a7.6 7.6 0 1 0 2-6.2L4 9m0-4.5V9h4.5";
export const TICK = "m5 12.5 4.5 4.5L19 7.5";
export const PENCIL = "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5";
export const WARNING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 5v4.5m0 3.5h0";
export const PLUS = "M12 5v14M5 12h14";
export const EYE = "M2.5 12C7 4 17 4 21.5 12 17 20 7 20 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z";
export const BACK = "m14 6-6 6 6 6";
export const FORWARD = "m10 6 6 6-6 6";
export const SKIP = "m7 6 6 6-6 6M17 6v12";
export const PERSON = "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20c1-6 13-6 14 0";
export const STAR = "m12 3 2.7 5.8 6.3.8-4.6 4.4 1.2 6.3L12 17.2l-5.6 3.1L7.6 14 3 9.6l6.3-.8z";
